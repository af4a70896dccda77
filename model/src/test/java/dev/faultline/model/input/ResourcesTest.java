package dev.faultline.model.input;

import static dev.faultline.model.FakeRules.PLANNER;
import static dev.faultline.model.Samples.FILE;
import static dev.faultline.model.Samples.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.faultline.model.BadInput;
import dev.faultline.model.Samples;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
    private static final String EXPERIMENT = FILE.substring(0, FILE.indexOf("---"));
    private static final String SCHEDULE = FILE.substring(FILE.indexOf("---"));

    @TempDir
    Path folder;

    @Test
    void findsTheScheduleInAnotherFile() {
        Resources resources = Resources.parse(Source.of("b.yaml", SCHEDULE), Source.of("a.yaml", EXPERIMENT));

        assertThat(resources.plan(PLANNER)).isEqualTo(plan(FILE));
    }

    @Test
    void readsAFileAsPeopleSaveIt() throws IOException {
        List<byte[]> saved = List.of(
                ("\uFEFF" + FILE.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + FILE).getBytes(StandardCharsets.UTF_16LE),
                ("\uFEFF" + EXPERIMENT + "\uFEFF" + SCHEDULE).getBytes(StandardCharsets.UTF_8),
                ("%YAML 1.1\n---\n---\n" + FILE + "...\n").getBytes(StandardCharsets.UTF_8),
                FILE.strip().getBytes(StandardCharsets.UTF_8),
                ("---\n" + FILE.replace("\n", "  \n") + "---\n# the end\n").getBytes(StandardCharsets.UTF_8),
                ("#" + "😀".repeat(2000) + "\n# " + "😀".repeat(2000) + "\n" + FILE).getBytes(StandardCharsets.UTF_8));
        for (byte[] bytes : saved) {
            assertThat(Resources.parse(Source.read(Files.write(folder.resolve("f (copy 2).YML"), bytes)))
                            .plan(PLANNER))
                    .isEqualTo(plan(FILE));
        }
    }

    @Test
    void readsJsonAsToolsPrintIt() {
        String experiment = """
                {
                \t"apiVersion": "faultline.dev\\/v1alpha1",
                \t"kind":\t"Experiment", "metadata": {"name": "demo"},
                \t"spec": {"algorithm": {"name": "minbft"}, "workload": {"rate": 5e2},
                \t\t"faultSchedule": "trouble", "duration": "20s"}
                }
                """;
        String schedule = """
                {"apiVersion":"faultline.dev/v1alpha1","kind":"FaultSchedule","metadata":{"name":"trouble"},\
                "spec":{"faults":[{"name":"a\\\\/\\u00e9","at":"10s","target":{"role":"leader"},"omission":{}}]}}
                """;
        RunPlan clean = plan(FILE.replace("name: silence", "name: a\\/é"));

        assertThat(plan(experiment + schedule)).isEqualTo(clean);
        assertThat(plan((experiment + "---\n" + schedule).replace("\n", "\r\n")))
                .isEqualTo(clean);
        assertThat(plan("{\"kind\": \"ExperimentList\", \"items\": [" + experiment + "," + schedule + "]}"))
                .isEqualTo(clean);
        assertThatThrownBy(() -> plan(experiment + schedule.replace("10s", "10")))
                .hasMessageStartingWith("demo.yaml:7: spec.faults[0].at");
    }

    @Test
    void readsWhatKubectlPrints() {
        String printed = """
                apiVersion: v1
                items:
                - apiVersion: faultline.dev/v1alpha1
                  kind: Experiment
                  metadata:
                    annotations:
                      kubectl.kubernetes.io/last-applied-configuration: |
                        {"apiVersion":"faultline.dev/v1alpha1"}
                    creationTimestamp: "2027-01-03T01:00:00Z"
                    generation: 2
                    name: demo
                    namespace: default
                    resourceVersion: "512"
                    uid: 3c1d
                  spec: {algorithm: {name: minbft}, workload: {rate: 500}, duration: 20s}
                  status: {phase: Running}
                kind: List
                metadata:
                  resourceVersion: ""
                """;

        assertThat(plan(printed)).isEqualTo(plan(FILE, "faultSchedule=null"));
    }

    @Test
    void expandsAliasesAndMergeKeys() {
        List<Fault> faults = plan(FILE + """
                    - &first {name: a, at: 1s, crash: {wipe: yes}}
                    - {name: b, <<: *first}
                """).faults();

        assertThat(faults.get(2).name()).isEqualTo("b");
        assertThat(faults.get(2).effect()).isEqualTo(new Effect.Crash(true));
    }

    @Test
    void aSettingReplacesItsPathWholeAndShorterPathsGoFirst() {
        RunPlan plan = plan(
                FILE, "workload.clients=9", "workload={concurrency: 4}", "faults.silence.omission.probability=30%");

        assertThat(plan)
                .isEqualTo(plan(FILE.replace("rate: 500", "{concurrency: 4, clients: 9}")
                        .replace("100%", "30%")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            workload.rat=5 | spec.workload.rat: unknown field 'rat'; did you mean 'rate'?
            workload.rate=fast | spec.workload.rate: 'fast' is not a number
            faults.silence.at=5 | spec.faults[0].at: 5 has no unit
            faults.silense.at=5s | unknown fault 'silense'; did you mean 'silence'?
            faults.silence=5s | names no field of the fault
            duration.unit=s | '20s' has no field 'unit'
            duration | is not PATH=VALUE
            duration= | needs one value
            spec.duration=1s | a path starts below spec
            network={latency | malformed YAML
            """)
    void blamesTheSetting(String setting, String message) {
        assertThatThrownBy(() -> plan(FILE, setting)).hasMessageStartingWith("--set " + setting + ": " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rate: 500 | rat: 500 | 10: spec.workload.rat: unknown field 'rat'; did you mean 'rate'?
            rate: 500 | payload: 5 | 10: spec.workload.payload: unknown field 'payload'; did you mean 'payloadBytes'?
            rate: 500 | rate: .nan | 10: spec.workload.rate: '.nan' is not a number
            rate: 500 | rate: 1e999 | 10: spec.workload.rate: '1e999' is not a number in range
            rate: 500 | rate: 1,500 | 10: spec.workload.rate: '1,500' is not a number
            rate: 500 | rate: 0500 | 10: spec.workload.rate: '0500' is octal to kubectl
            rate: 500 | rate: [500] | 10: spec.workload.rate: expected a single value, found a list
            rate: 500 | rate:500 | 9: spec.workload: expected a mapping, found 'rate:500'
            rate: 500 | rate: !fast 500 | 10: spec.workload.rate: has the YAML tag '!fast'
            rate: 500 | rate: *other | 10: malformed YAML at column 11: found undefined alias other
            rate: 500 | stages: &loop [*loop] | 10: expands to more than 50 levels
            rate: 500 | clients: 2.5 | 10: spec.workload.clients: '2.5' is not a whole number
            duration: 20s | seed: 9223372036854775808 | 12: spec.seed: '9223372036854775808' does not fit
            duration: 20s | stop: maybe | 12: spec.stop: 'maybe' is neither true nor false
            duration: 20s | workload: {} | 12: spec.workload: is given twice, first at demo.yaml:9; keep one
            duration: 20s | duration: 20s: x | 12: malformed YAML at column 16: mapping values are not allowed here
            "  duration" | "\tduration" | 12: malformed YAML: a tab; indent with spaces
            --- | "" | 14: apiVersion: is given twice, first at demo.yaml:2; put a line of --- between resources
            name: minbft | parameters: {} | 7: spec.algorithm.name: missing
            faultSchedule: trouble | faultSchedule: truble | 11: spec.faultSchedule: unknown FaultSchedule 'truble'; did you mean 'trouble'?
            kind: Experiment | kind: experiment | 3: kind: unknown kind 'experiment'; did you mean 'Experiment'?
            kind: Experiment | Kind: Experiment | 3: Kind: unknown field 'Kind'; did you mean 'kind'?
            v1alpha1 | v1 | 2: apiVersion: unknown version 'faultline.dev/v1'
            name: demo | name: ../demo | 5: metadata.name: '../demo' is not a Kubernetes name
            name: demo | labels: {} | 4: metadata.name: missing
            {role: leader} | {replicas: 0} | 21: spec.faults[0].target.replicas: expected a list, found '0'
            {role: leader} | {replicas: [~]} | 21: spec.faults[0].target.replicas[0]: is empty
            """)
    void namesTheFileTheLineAndTheField(String good, String bad, String message) {
        assertThatThrownBy(() -> plan(FILE.replace(good, bad)))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("demo.yaml:" + message);
    }

    @Test
    void refusesMissingAndSurplusResources() {
        assertThatThrownBy(() -> plan("# nothing\n")).hasMessageStartingWith("demo.yaml: holds no resource");
        assertThatThrownBy(() -> plan(SCHEDULE)).hasMessageStartingWith("demo.yaml: there is no Experiment");
        assertThatThrownBy(() -> plan(EXPERIMENT))
                .hasMessageStartingWith("demo.yaml:11: spec.faultSchedule: there is no FaultSchedule 'trouble'");
        assertThatThrownBy(() -> plan(FILE + SCHEDULE))
                .hasMessageContaining("FaultSchedule 'trouble' is also defined at demo.yaml:16");
        assertThatThrownBy(() -> plan(FILE + "---\n" + EXPERIMENT.replace("demo", "other")))
                .hasMessageContaining("'other' is a second Experiment");
    }

    @Test
    void checksAScheduleThatNoExperimentNames() {
        assertThat(Samples.parse(FILE).unusedSchedules(PLANNER)).isEmpty();
        assertThat(Samples.parse(SCHEDULE).unusedSchedules(PLANNER))
                .isEqualTo(Map.of("trouble", plan(FILE).faults()));
        assertThatThrownBy(() -> Samples.parse(SCHEDULE.replace("10s", "10")).unusedSchedules(PLANNER))
                .hasMessageStartingWith("demo.yaml:8: spec.faults[0].at: 10 has no unit");
    }

    @Test
    void refusesWhatIsNoYamlFile() throws IOException {
        Path large = Files.write(folder.resolve("large"), new byte[Source.MOST_BYTES + 1]);
        Path latin = Files.write(folder.resolve("latin"), "# größe\n".getBytes(StandardCharsets.ISO_8859_1));

        assertThatThrownBy(() -> Source.read(folder.resolve("none"))).hasMessageContaining("none: no such file");
        assertThatThrownBy(() -> Source.read(folder)).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> Source.read(large)).hasMessageContaining("the limit is 3 MiB");
        assertThatThrownBy(() -> Resources.parse(Source.read(latin))).hasMessageContaining("latin: is not UTF-8");
        assertThatThrownBy(() -> plan(FILE.replace("apiVersion: ", "apiVersion:\u00a0")))
                .hasMessageContaining("no-break spaces");
        assertThatThrownBy(() -> plan("\0\1")).hasMessageContaining("control character U+0000");
    }

    @Test
    void refusesAliasesThatMultiply() {
        var yaml = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 40; i++) {
            yaml.append("a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1));
        }

        assertThatThrownBy(() -> plan(yaml.toString())).hasMessageContaining("expands to more than 1000000 values");
    }

    @Test
    void anyDamageGivesAPlanOrOneLineThatNamesTheFile() {
        String alphabet = " \n\t:-[]{},&*!|>'\"%@#?\\.0e9<~\uFEFF";
        int refused = 0;
        for (long seed = 0; seed < 3_000L * Integer.getInteger("fuzz", 1); seed++) {
            var random = new SplittableRandom(seed);
            var yaml = new StringBuilder(FILE);
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                int at = random.nextInt(yaml.length());
                yaml.replace(at, at + random.nextInt(6), "" + alphabet.charAt(random.nextInt(alphabet.length())));
            }
            try {
                plan(yaml.toString());
            } catch (BadInput refusal) {
                refused++;
                assertThat(refusal.getMessage()).as("seed %d", seed).matches("demo\\.yaml(:\\d+)?: .+; .+");
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + "\n" + yaml, e);
            }
        }
        assertThat(refused).isGreaterThan(2_000);
    }
}
