package dev.faultline.operator;

import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.model.control.PageEdits;
import dev.faultline.operator.desired.RunIdentity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Optional;

/**
 * Stores what a run's live page asks for. The run may have a user's image, so all that it can ask for is the rate of
 * its Experiment, and the faults of a schedule that no other run follows.
 */
record PageEditor(
        KubernetesClient client, Experiment experiment, Optional<FaultSchedule> schedule, boolean isScheduleShared) {

    /** Follows the {@code PUT} of these same resources. Returns whether a page is open. */
    boolean serve(OrchestratorClient orchestrators, URI api) throws InterruptedException {
        var run = new RunIdentity(experiment);
        try {
            PageEdits edits = orchestrators.collectEdits(api, run);
            PageEdits.Edit edit = edits.next();
            if (edit != null) {
                orchestrators.settle(
                        api, run, new PageEdits.Verdict(edit.id(), store(edit).orElse(null)));
            }
            return edits.pageOpen();
        } catch (IOException _) {
            // The edit is offered again, and its page is told if it stays unanswered.
            return false;
        }
    }

    /** Returns why it was refused. */
    private Optional<String> store(PageEdits.Edit edit) throws IOException {
        if (edit.faults() == null) {
            return patch(experiment, """
                    {"metadata": {"uid": "%s"}, "spec": {"workload": {"rate": %s, "stages": null}}}""".formatted(experiment.getMetadata().getUid(), edit.rate()));
        }
        if (schedule.isEmpty() || isScheduleShared) {
            return Optional.of("this run may not edit FaultSchedule "
                    + experiment.getSpec().faultSchedule() + ", as other experiments share it");
        }
        return patch(schedule.get(), """
                {"metadata": {"resourceVersion": "%s"}, "spec": {"faults": %s}}""".formatted(
                        schedule.get().getMetadata().getResourceVersion(),
                        client.getKubernetesSerialization().asJson(edit.faults())));
    }

    private Optional<String> patch(HasMetadata resource, String merge) throws IOException {
        try {
            client.resource(resource).patch(PatchContext.of(PatchType.JSON_MERGE), merge);
            return Optional.empty();
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null || e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                throw new IOException("the edit has to be made anew", e);
            }
            return Optional.of("the API server says: " + e.getStatus().getMessage());
        }
    }
}
