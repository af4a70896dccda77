package dev.faultline.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.crds.Problem;
import dev.faultline.operator.Samples;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PodHealthTest {
    private static final Instant CREATED = Instant.parse("2027-01-01T00:00:00Z");

    private static Pod pod(String status) {
        return Samples.read("""
                apiVersion: v1
                kind: Pod
                metadata: {name: p, creationTimestamp: "%s"}
                status: %s
                """.formatted(CREATED, status), Pod.class);
    }

    @Test
    void aPodMayWaitAMomentForItsVolume() {
        Pod pod = pod("{conditions: [{type: PodScheduled, status: 'False', message: unbound PersistentVolumeClaims}]}");

        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(2))).isEmpty();
        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(20))
                        .orElseThrow()
                        .message())
                .contains("unbound PersistentVolumeClaims", "StorageClass");
    }

    @Test
    void attemptsToPullAnImageAreOneObstacle() {
        String status = "{initContainerStatuses: [{name: netem, image: mine, state: {waiting: {reason: %s}}}]}";
        Obstacle first = PodHealth.obstacle(pod(status.formatted("ErrImagePull")), CREATED)
                .orElseThrow();

        assertThat(first.problem()).isEqualTo(Problem.ImagePullFailed);
        assertThat(PodHealth.obstacle(pod(status.formatted("ImagePullBackOff")), CREATED))
                .contains(first);
        assertThat(PodHealth.obstacle(pod(status.formatted("PodInitializing")), CREATED))
                .isEmpty();
    }

    @Test
    void aPodThatWaitsWithoutACauseIsNamedAfterAWhile() {
        Pod pod = pod("{phase: Pending, containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]}");

        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(60))).isEmpty();
        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(200))
                        .orElseThrow()
                        .message())
                .contains("volume", "kubectl describe pod");
        assertThat(PodHealth.obstacle(pod("{phase: Running}"), CREATED.plusSeconds(200)))
                .isEmpty();
    }

    @Test
    void aDeletedPodThatOutstaysItsGracePeriodIsNamed() {
        Pod pod = pod("{phase: Running}");
        pod.getMetadata().setDeletionTimestamp(CREATED.plusSeconds(130).toString());

        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(140))).isEmpty();
        assertThat(PodHealth.obstacle(pod, CREATED.plusSeconds(170))
                        .orElseThrow()
                        .message())
                .contains("--force");
    }

    @Test
    void aPodServesOnceItsContainerHasStarted() {
        assertThat(PodHealth.serves(pod("{phase: Pending}"))).isFalse();
        assertThat(PodHealth.serves(pod("{containerStatuses: [{started: false}]}")))
                .isFalse();
        assertThat(PodHealth.serves(pod("{containerStatuses: [{started: true}]}")))
                .isTrue();
    }
}
