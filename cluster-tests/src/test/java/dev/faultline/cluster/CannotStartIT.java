package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A run that cannot start says why, and how to mend it. */
class CannotStartIT {
    @RegisterExtension
    final Namespace namespace = Namespace.forEachTest();

    @SideBySide
    void aRunThatNeverStartedLeavesNoVolume() {
        namespace.applyMinBft("never", "replicas: 2, tolerate: 1").ok();
        assertThat(namespace.awaitProblem("never", "InvalidSpec")).contains("spec.replicas", "3");
        assertThat(namespace
                        .fetch("never", Path.of("cluster-tests/target/never"))
                        .refusal())
                .contains("has not started");

        namespace.patch("experiment/never", "{\"stop\": true}").ok();
        namespace.awaitCondition("never", "Complete");
        namespace.kubectl("delete", "experiment", "never").ok();

        eventually(() -> assertThat(namespace.list("pvc", "faultline.dev/experiment=never"))
                .isEmpty());
    }

    /** The kernel is this machine's, so the outcome depends on what the pods find in it. */
    @SideBySide
    void netemByNameFailsWithAConditionOnAKernelWithoutIt() {
        namespace
                .applyMinBft("named", "network: {engine: netem}, warmup: 0s, duration: 1s")
                .ok();
        namespace.awaitCondition("named", "Complete");

        JsonNode status = namespace.status("named");
        if (Kernel.hasNetem()) {
            assertThat(status.path("networkEngine").asText()).isEqualTo("netem");
            assertThat(status.path("phase").asText()).isEqualTo("Succeeded");
        } else {
            assertThat(status.has("networkEngine")).isFalse();
            assertThat(status.path("phase").asText()).isEqualTo("Failed");
            assertThat(status.path("conditions").valueStream())
                    .filteredOn(condition -> condition.path("type").asText().equals("FaultsApplied"))
                    .singleElement()
                    .satisfies(condition -> {
                        assertThat(condition.path("status").asText()).isNotEqualTo("True");
                        assertThat(condition.path("message").asText()).contains("the kernel has no sch_netem");
                    });
        }
    }

    @SideBySide
    void replicasThatFitNoNodeSaySo() {
        namespace
                .applyMinBft("large", "pods: {resources: {requests: {cpu: 10000}}}")
                .ok();

        eventually(() -> assertThat(namespace.awaitProblem("large", "Unschedulable"))
                .contains("replica-0", "Insufficient cpu", "spec.pods", "create it again"));
    }

    @SideBySide
    void aVolumeThatNeverComesIsNamed() {
        namespace.applyWithClaim("unbound", "", "absent");
        namespace.apply("FaultSchedule", "unbound", "faults: []").ok();

        assertThat(namespace.awaitProblem("unbound", "Unschedulable"))
                .contains("PersistentVolumeClaim", "runs.storageClass");
    }

    /** Two idle nodes, which have no kubelet, join after the orchestrator has its own. By load alone they would get all replicas. */
    @SideBySide
    void replicasThatAQuotaHeldUpSpreadOverTheNodes() {
        namespace.limitPods(1);
        namespace
                .applyMinBft("spread", "network: {engine: userspace}, pods: {tolerations: [{operator: Exists}]}")
                .ok();
        eventually(() ->
                assertThat(namespace.status("spread").path("phase").asText()).isEqualTo("Starting"));
        assertThat(namespace.awaitProblem("spread", "CreationRefused")).contains("replica-0", "exceeded quota");
        List<String> nodes = List.of(namespace.name() + "-a", namespace.name() + "-b");
        try {
            nodes.forEach(node -> namespace.create("""
                    apiVersion: v1
                    kind: Node
                    metadata: {name: %1$s, labels: {kubernetes.io/hostname: %1$s}}
                    spec: {taints: [{key: faultline.dev/test, effect: NoSchedule}]}
                    status: {capacity: {cpu: "100", memory: 1Ti, pods: "100"}}
                    """.formatted(node)));

            namespace.kubectl("delete", "resourcequotas", "--all").ok();

            eventually(() -> assertThat(namespace.list("pods", "faultline.dev/replica"))
                    .map(pod -> pod.at("/spec/nodeName").asText())
                    .hasSize(3)
                    .doesNotContain("")
                    .doesNotHaveDuplicates());
        } finally {
            namespace.kubectl("delete", "experiment", "spread").ok();
            for (String node : nodes) {
                namespace.kubectl("delete", "node", node, "--ignore-not-found").ok();
                namespace
                        .kubectl("delete", "pods", "--field-selector=spec.nodeName=" + node, "--force")
                        .ok();
            }
        }
    }

    @SideBySide
    void oneProblemAfterAnotherIsMendedInPlaceUntilTheRunPassesTheRestrictedLevel() {
        namespace
                .kubectl("label", "namespace", namespace.name(), "pod-security.kubernetes.io/enforce=restricted")
                .ok();

        namespace.apply("Experiment", "mend", """
                    algorithm: {name: minbtf, parameters: {leaderTimeuot: 5s}}, warmup: 1s, duration: 2s""").ok();
        assertThat(namespace.awaitProblem("mend", "CreationRefused")).contains("PodSecurity", "engine to userspace");

        mend("\"network\": {\"engine\": \"userspace\"}, \"pods\": {\"resources\": {\"limits\": {\"cpu\": [2]}}}");
        assertThat(namespace.awaitProblem("mend", "InvalidSpec")).contains("spec.pods.resources");

        mend("\"pods\": {\"resources\": {\"limits\": {\"cpu\": 1}, \"requests\": {\"cpu\": 2}}}");
        assertThat(namespace.awaitProblem("mend", "CreationRefused")).contains("resources.requests");

        mend("\"pods\": {\"resources\": null, \"nodeSelector\": {\"disk\": \"none\"}}");
        assertThat(namespace.awaitProblem("mend", "Unschedulable")).contains("nodeSelector");

        mend("\"pods\": {\"nodeSelector\": null, \"image\": \"localhost/absent:1\"}");
        assertThat(namespace.awaitProblem("mend", "ImagePullFailed")).contains("localhost/absent:1", "spec.pods.image");

        mend("\"pods\": null");
        assertThat(namespace.awaitProblem("mend", "InvalidSpec")).contains("minbtf", "did you mean 'minbft'");

        mend("\"algorithm\": {\"name\": \"minbft\"}");
        eventually(() -> assertThat(namespace.awaitProblem("mend", "InvalidSpec"))
                .contains("leaderTimeuot", "did you mean 'leaderTimeout'"));

        mend("\"algorithm\": {\"parameters\": {\"leaderTimeuot\": null, \"leaderTimeout\": \"5s\"}}");
        namespace.awaitCondition("mend", "Passed");
    }

    /** On a busy machine the problem that allows the change may give way to OrchestratorUnreachable for a moment. */
    private void mend(String fields) {
        eventually(() -> namespace.patch("experiment/mend", "{" + fields + "}").ok());
    }
}
