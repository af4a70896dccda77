package dev.faultline.cli;

import static dev.faultline.cli.Outcome.LIVE;
import static dev.faultline.cli.Outcome.QUICKSTART;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @TempDir
    Path folder;

    @Test
    void everyExampleIsValid() throws IOException {
        try (Stream<Path> examples = Files.list(Outcome.ROOT.resolve("examples"))) {
            assertThat(examples.filter(file -> file.toString().endsWith(".yaml")))
                    .isNotEmpty()
                    .allSatisfy(file -> {
                        Outcome outcome = execute("validate", file.toString()).exited(0);
                        assertThat(outcome.out()).contains(" is valid");
                        assertThat(outcome.err()).isEmpty();
                    });
        }
    }

    @Test
    void completionCompletesCommandsOptionsAndBackends() throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"), execute("completion").exited(0).out());
        String asking = """
                source "$0"
                for COMP_LINE in 'faultline val' 'faultline query --j' 'faultline run --backend s'; do
                  COMP_WORDS=($COMP_LINE) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                  _complete_faultline
                  echo "${COMPREPLY[@]}"
                done""";

        Process bash = new ProcessBuilder("bash", "-c", asking, script.toString())
                .directory(folder.toFile())
                .start();

        assertThat(bash.getInputStream()).hasContent("validate\n--json\nsim");
    }

    @Test
    void validateFillsInDefaultsButNoSeedAndReadsItsOwnOutput() throws IOException {
        Outcome outcome = execute("validate", LIVE, "--json", "--set", "pods.resources.limits.cpu=2")
                .exited(0);
        JsonNode spec = outcome.json().at("/items/0/spec");

        assertThat(spec.get("tolerate").asInt()).isOne();
        assertThat(spec.at("/workload/arrivals").asText()).isEqualTo("poisson");
        assertThat(spec.at("/algorithm/parameters/leaderTimeout").asText()).endsWith("s");
        assertThat(spec.get("pods")).hasToString("{\"resources\":{\"limits\":{\"cpu\":2}}}");
        assertThat(spec.has("seed")).isFalse();
        assertThat(outcome.json().at("/items/1/spec/faults/0/network/direction").asText())
                .isEqualTo("both");
        Path printed = Files.writeString(folder.resolve("list.json"), outcome.out());
        assertThat(execute("validate", printed.toString(), "--json")).isEqualTo(outcome);
    }

    @Test
    void validateReadsItsOwnOutputForACampaign() throws IOException {
        String example = Outcome.ROOT.resolve("examples/campaign.yaml").toString();
        Outcome outcome = execute("validate", example, "--json", "--set", "faults.kill.at=1s")
                .exited(0);

        assertThat(outcome.json().at("/items/0/spec/repetitions").asInt()).isEqualTo(3);
        assertThat(outcome.json().at("/items/0/spec/matrix/faults.kill.at")).hasToString("[\"1s\"]");
        Path printed = Files.writeString(folder.resolve("list.json"), outcome.out());
        assertThat(execute("validate", printed.toString(), "--json")).isEqualTo(outcome);
        assertThat(execute("validate", printed.toString()).out())
                .isEqualTo("Campaign lose-the-leader is valid: 4 combinations, 3 runs each, 1 at a time\n");
    }

    @Test
    void warnsOfFaultsThatWillNotHappen() {
        assertThat(execute("validate", QUICKSTART, "--set", "duration=5s")
                        .exited(0)
                        .err())
                .isEqualTo("warning: fault 'silence-leader' is due at 10s, but the load ends at 5s\n");
        assertThat(execute("validate", QUICKSTART, "--set", "faultSchedule=null")
                        .exited(0)
                        .err())
                .startsWith("warning: FaultSchedule 'silence-leader' has no effect");
    }

    @Test
    void testsAnAlgorithmAndPrintsAFileThatFailsAsTheSeedDid() throws IOException {
        assertThat(execute("test", "raft", "--seeds", "3", "--first-seed", "5")
                        .exited(0)
                        .out())
                .isEqualTo("seeds 5 to 7: passed.\n");

        JsonNode findings = execute("test", "raft", "--seeds", "10", "--vary", "leaderTimeout=1h", "--json")
                .exited(1)
                .json();

        assertThat(findings.get("passed").asBoolean()).isFalse();
        assertThat(findings.at("/failures/0/problem").asText()).startsWith("No progress");
        Path file = Files.writeString(
                folder.resolve("failure.yaml"), findings.at("/failures/0/file").asText());
        execute(
                        "run",
                        file.toString(),
                        "--backend",
                        "sim",
                        "--out",
                        folder.resolve("out").toString())
                .exited(1);
    }

    @ParameterizedTest
    @CsvSource({
        "rafft, --seeds=1,     did you mean 'raft'?",
        "raft,  --seeds=0,     give at least one seed",
        "raft,  --vary=pipe=1, unknown parameter 'pipe'",
        "raft,  --application=kw, did you mean 'kv'?",
        "raft,  --memory=1s,   give at least 20s"
    })
    void refusesATestThatCannotRun(String algorithm, String option, String message) {
        assertThat(execute("test", algorithm, option).exited(2).err())
                .contains(message)
                .hasLineCount(1);
    }

    @Test
    void listsAlgorithmsAndApplications() {
        JsonNode list = execute("list", "--json").exited(0).json();

        assertThat(list.get("algorithms").findValuesAsText("name")).contains("minbft", "leaderTimeout");
        assertThat(list.get("applications").findValuesAsText("name")).contains("noop", "kv");
        assertThat(execute("list").exited(0).out()).contains("minbft: ", "leaderTimeout: ", "Prepare", "kv: ");
    }

    @Test
    void helpIsAResultButNoCommandIsAMistake() {
        assertThat(execute("--help").exited(0).out()).contains("run", "validate", "list", "query");
        assertThat(execute("run", "--help").exited(0).out()).contains("--backend", "--set", "--out");
        assertThat(execute("help", "run")).isEqualTo(execute("run", "--help"));
        assertThat(execute().exited(2).err()).startsWith("Usage: faultline");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu FILE | unknown command 'rnu'; did you mean 'run'?
            run | Missing required parameter: 'FILE'; see faultline run --help
            run FILE --bakend=sim | unknown option '--bakend'; did you mean '--backend'?
            run FILE --backend simulator | unknown backend 'simulator'; did you mean 'sim'?
            run FILE -n bench | --namespace: has no meaning on the local backend
            run FILE --backend kubernetes --plugin my.jar | --plugin: a cluster cannot read this jar
            run FILE --backend kubernetes --start-timeout 5 | --start-timeout:
            run FILE --backend kubernetes --set replicas=2 | spec.replicas
            run FILE --plugin my.jar | --plugin my.jar: no such file
            run FILE --backend sim | live.yaml:6: spec.duration: missing, and a simulation without it would never end
            run missing.yaml | missing.yaml: no such file
            validate FILE --set algorithm.parameters.timeout=1s | unknown minbft parameter 'timeout'; did you mean 'leaderTimeout'?
            query run select 1 | unexpected argument '1'; quote an argument that has spaces
            query no-such-run select | no-such-run
            report none | there is no such folder
            report none --out summary.json | is not an HTML file
            opne live | did you mean 'open'
            replay trace | trace: no such file
            """)
    void refusesWithOneLine(String command, String message) {
        String[] args = Stream.of(command.split(" "))
                .map(arg -> arg.replace("FILE", LIVE))
                .toArray(String[]::new);

        assertThat(execute(args).refusal()).contains(message);
    }

    @Test
    void failsIfItsOutputIsLost() throws IOException {
        Writer closed = Writer.nullWriter();
        closed.close();
        var err = new StringWriter();

        assertThat(Main.execute(new Terminal(closed, err, false), "list")).isEqualTo(3);
        assertThat(err.toString()).startsWith("error: cannot write standard output");
    }

    static Outcome execute(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.execute(new Terminal(out, err, false), args);
        return new Outcome(status, out.toString(), err.toString());
    }
}
