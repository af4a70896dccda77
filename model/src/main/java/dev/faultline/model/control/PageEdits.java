package dev.faultline.model.control;

import dev.faultline.model.spec.FaultSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code GET /api/edits}. A run has no access to the API server, so the operator stores what its live page
 * asks for.
 *
 * @param pageOpen an edit may come at any moment
 * @param next made from the specs of the last {@code PUT /api/spec}, and offered until it has a verdict
 */
public record PageEdits(boolean pageOpen, @Nullable Edit next) {
    public static final String PATH = "/api/edits";

    /** Has either the Experiment's rate, or all the faults of its schedule. */
    public record Edit(
            long id, @Nullable Double rate, @Nullable List<FaultSpec> faults) {}

    /** The body of {@code PUT /api/edits}. Without a refusal, the edit has been stored. */
    public record Verdict(long id, @Nullable String refusal) {}
}
