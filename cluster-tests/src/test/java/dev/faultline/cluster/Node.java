package dev.faultline.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/** What the node can do to a pod behind Kubernetes' back. */
final class Node {
    private Node() {}

    static void signal(JsonNode pod, String container, String signal) {
        String id = status(pod, container).path("containerID").asText().replace("containerd://", "");
        Command.run("ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=" + signal, id)
                .ok();
    }

    static JsonNode status(JsonNode pod, String container) {
        return Stream.of("containerStatuses", "initContainerStatuses")
                .flatMap(statuses -> pod.path("status").path(statuses).valueStream())
                .filter(status -> status.path("name").asText().equals(container))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no container " + container + " in " + pod.path("status")));
    }
}
