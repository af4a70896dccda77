package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Memory faults that an edit adds to a run on pods. */
class MemoryFaultsIT {
    private static final String BANK =
            "application: {name: bank, parameters: {accounts: 10}}, workload: {rate: 50}, warmup: 1s, network: {engine: userspace}";
    private static final String BALANCE =
            "{name: balance, target: {replicas: [1]}, memory: {symbol: balance, offset: 24, flipBit: 40}}";
    private static final String REPLICA = "dev.faultline.replica.Roots.replica.";

    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @TempDir
    Path folder;

    @Test
    void pbftMasksACorruptedBalanceAndAGuardedFieldStaysAsItWas() throws IOException {
        start("pbft", "algorithm: {name: pbft}, vmi: {enabled: true}");
        assertThat(sidecar("pbft").at("/securityContext/privileged").asBoolean())
                .isTrue();
        // Its answer shows that the sidecar has connected, so that the kill makes a restart and not a late start.
        String guarded = "{name: guarded, target: {replicas: [1]}, memory: {symbol: " + REPLICA
                + "turns.context.self, value: 0}}";
        schedule("pbft", guarded);
        assertThat(NAMESPACE.awaitProblem("pbft", "FaultFailed")).contains("guarded", "is final");
        Node.signal(
                NAMESPACE
                        .list("pods", "faultline.dev/replica=1,faultline.dev/experiment=pbft")
                        .getFirst(),
                "vmi",
                "SIGKILL");
        eventually(() -> assertThat(NAMESPACE.list("pods", "faultline.dev/experiment=pbft"))
                .anyMatch(pod -> pod.findValuesAsText("restartCount").contains("1")));

        schedule("pbft", guarded + ", " + BALANCE);
        JsonNode summary = finish("pbft");

        assertThat(summary.path("passed").asBoolean()).as("%s", summary).isTrue();
        assertThat(summary.path("assumptionsExceeded").asBoolean()).isFalse();
        JsonNode fault = flippedBalance(summary);
        assertThat(fault.path("outcome").asText())
                .as("a busy machine may slow it")
                .isIn("masked", "slowed");
        assertThat(fault.at("/memory/clientSaw")).hasToString("false");
        assertThat(faultNamed("guarded", summary).path("outcome").asText()).isEqualTo("invalid");
        assertThat(summary.path("warnings").toString())
                .contains("the vmi sidecar of replica 1 was back from a restart");
    }

    @Test
    void raftIsCaughtByASidecarWithTwoCapabilities() throws IOException {
        setVmiMode("capabilities");
        try {
            start("raft", "algorithm: {name: raft}, vmi: {enabled: true}");
            assertThat(sidecar("raft").at("/securityContext/capabilities/add"))
                    .hasToString("[\"SYS_PTRACE\",\"DAC_OVERRIDE\"]");
            assertThat(sidecar("raft").at("/securityContext/privileged").asBoolean())
                    .isFalse();

            schedule(
                    "raft",
                    BALANCE + ", {name: field, target: {replicas: [2]}, memory: {symbol: " + REPLICA
                            + "nextSample, flipBit: 0}}");
            eventually(() -> assertThat(
                            NAMESPACE.status("raft").path("activeFaults").asText())
                    .isEqualTo("balance,field"));
            JsonNode summary = finish("raft");

            assertThat(summary.path("safety").asText()).isEqualTo("violated");
            assertThat(flippedBalance(summary).path("outcome").asText()).isEqualTo("diverged");
            assertThat(summary.at("/faults/1/memory/injections/0/newBytes").asText())
                    .hasSize(16);
            assertThat(NAMESPACE.status("raft").path("conditions").findValuesAsText("reason"))
                    .contains("SafetyViolated");
        } finally {
            setVmiMode("privileged");
        }
    }

    @Test
    void theSidecarIsRefusedBesideJvmOptionsAndWithoutItAMemoryFaultFails() {
        String spec = "algorithm: {name: raft}, replicas: 2, tolerate: 0, pods: {jvmOptions: [-Xss1m]}";
        NAMESPACE.apply("Experiment", "plain", spec + ", vmi: {enabled: true}").ok();
        assertThat(NAMESPACE.awaitProblem("plain", "InvalidSpec"))
                .contains("spec.pods.jvmOptions", "runs.vmi.allowCustomReplicas");
        assertThat(NAMESPACE.list("pods", "faultline.dev/experiment=plain")).isEmpty();

        start("plain", spec);
        schedule("plain", BALANCE);
        assertThat(NAMESPACE.awaitProblem("plain", "FaultFailed")).contains("vmi.enabled");
        assertThat(NAMESPACE.status("plain").path("phase").asText()).isEqualTo("Running");
        NAMESPACE.kubectl("delete", "experiment", "plain").ok();
    }

    private static void start(String name, String spec) {
        schedule(name, "");
        NAMESPACE
                .apply("Experiment", name, spec + ", " + BANK + ", faultSchedule: " + name)
                .ok();
        NAMESPACE.awaitCondition(name, "Ready");
        eventually(() -> assertThat(
                        NAMESPACE.status(name).at("/figures/throughput").asDouble())
                .isPositive());
    }

    private static void schedule(String name, String faults) {
        NAMESPACE.apply("FaultSchedule", name, "faults: [" + faults + "]").ok();
    }

    private static JsonNode sidecar(String name) {
        return NAMESPACE
                .list("pods", "faultline.dev/replica=1,faultline.dev/experiment=" + name)
                .getFirst()
                .at("/spec/containers/1");
    }

    private JsonNode finish(String name) throws IOException {
        eventually(() ->
                assertThat(NAMESPACE.status(name).path("activeFaults").asText()).contains("balance"));
        NAMESPACE.patch("experiment/" + name, "{\"stop\": true}").ok();
        NAMESPACE.awaitCondition(name, "Complete");
        return NAMESPACE.fetchSummary(name, folder.resolve(name));
    }

    private static JsonNode flippedBalance(JsonNode summary) {
        JsonNode fault = faultNamed("balance", summary);
        JsonNode injection = fault.at("/memory/injections/0");
        assertThat(injection.path("address").asText()).as("%s", fault).matches("0x[0-9a-f]{8,}");
        assertThat(injection.path("oldBytes").asText()).matches("[0-9a-f]{4}000000000000");
        assertThat(injection.path("newBytes").asText())
                .isEqualTo(injection.path("oldBytes").asText().substring(0, 10) + "010000");
        assertThat(fault.at("/memory/targetDiverged"))
                .as("the replica went on to use it")
                .hasToString("true");
        return fault;
    }

    private static JsonNode faultNamed(String name, JsonNode summary) {
        return summary.path("faults")
                .valueStream()
                .filter(fault -> fault.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void setVmiMode(String mode) {
        Namespace.installChart("--set=runs.vmi.mode=" + mode);
    }
}
