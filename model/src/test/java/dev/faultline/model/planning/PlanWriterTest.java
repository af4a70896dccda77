package dev.faultline.model.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.faultline.model.Samples;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.spec.PodsSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanWriterTest {
    @Test
    void writesThePodSettingsThatAreGiven() {
        var pods = new PodsSpec("mine:1", null, null, null, null, null, List.of("-XX:+UseZGC"));

        String yaml = PlanWriter.yaml(Samples.plan(Samples.FILE), pods);

        assertThat(Resources.parse(Source.of("again.yaml", yaml)).only().spec().pods())
                .isEqualTo(pods);
    }

    @Test
    void whatItWritesPlansToTheSame() {
        for (long seed = 0; seed < 300; seed++) {
            RunPlan plan = new RandomPlans(seed).plan();
            String yaml = PlanWriter.yaml(plan);
            String context = "seed " + seed + "\n" + yaml;

            assertThat(assertDoesNotThrow(() -> Samples.plan(yaml), context))
                    .as("%s", context)
                    .isEqualTo(plan);
        }
    }

    @Test
    void writesAsUsersDo() {
        assertThat(PlanWriter.yaml(Samples.plan(Samples.FILE)))
                .contains(
                        "rate: 500,", "duration: 20s\n", "seed: 42\n", "target: {role: leader}\n", "probability: 100%")
                .doesNotContain("&", "!");
    }
}
