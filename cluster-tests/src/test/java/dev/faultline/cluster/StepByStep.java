package dev.faultline.cluster;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** For tests that build on each other: after a failure, each of the rest would only wait until its time is up. */
final class StepByStep implements TestWatcher, ExecutionCondition {
    private volatile boolean hasFailed;

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        hasFailed = true;
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return hasFailed
                ? ConditionEvaluationResult.disabled("an earlier step failed")
                : ConditionEvaluationResult.enabled("no step has failed");
    }
}
