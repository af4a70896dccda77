package dev.faultline.model;

import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Setting;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import java.util.List;
import java.util.stream.Stream;

/** Files for tests. */
public final class Samples {
    /** The first fault is on line 19. */
    public static final String FILE = """
            # Three replicas – one goes silent.
            apiVersion: faultline.dev/v1alpha1
            kind: Experiment
            metadata:
              name: demo
            spec:
              algorithm:
                name: minbft
              workload:
                rate: 500
              faultSchedule: trouble
              duration: 20s
            ---
            apiVersion: faultline.dev/v1alpha1
            kind: FaultSchedule
            metadata: {name: trouble}
            spec:
              faults:
                - name: silence
                  at: 10s
                  target: {role: leader}
                  omission: {probability: 100%}
            """;

    private Samples() {}

    public static Resources parse(String yaml, String... settings) {
        return Resources.parse(
                List.of(Source.of("demo.yaml", yaml)),
                Stream.of(settings).map(Setting::parse).toList());
    }

    public static RunPlan plan(String yaml, String... settings) {
        return parse(yaml, settings).plan(FakeRules.PLANNER);
    }

    /** {@link #FILE} with this one-line fault in place of its own. */
    public static String withFault(String fields) {
        return FILE.substring(0, FILE.indexOf("- name: silence")) + "- {name: x, " + fields + "}\n";
    }
}
