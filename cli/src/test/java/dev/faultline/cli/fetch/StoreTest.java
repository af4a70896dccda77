package dev.faultline.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.model.control.EndedRun;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.status.RunVerdict;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    private static final String SNAPSHOT = """
            {apiVersion: faultline.dev/v1alpha1, kind: Campaign, metadata: {name: study},
             spec: {template: {duration: 1s}, matrix: {replicas: [3, 5]}, repetitions: 2}}""";

    private final List<JsonNode> claims = new ArrayList<>();
    private final List<JsonNode> campaigns = new ArrayList<>();

    @TempDir
    Path folder;

    private Store store() {
        return new Store(new Kubectl(null), claims, List.of(), campaigns, _ -> {});
    }

    private ObjectNode claim(String experiment) {
        ObjectNode claim = Kubectl.JSON.createObjectNode();
        claim.withObject("/metadata")
                .put("creationTimestamp", Instant.ofEpochSecond(claims.size()).toString());
        claim.withObject("/metadata/labels").put(RunLabels.RUN, experiment + "-" + claims.size());
        claim.withObject("/metadata/annotations")
                .put(RunLabels.EXPERIMENT, experiment)
                .put(RunLabels.PODS, "{}");
        claims.add(claim);
        return claim;
    }

    /** A volume of the campaign, with the copy of its summary. Without a verdict the run was cut off. */
    private void run(String name, RunVerdict verdict, String safety, double throughput) throws IOException {
        ObjectNode claim = claim("run");
        claim.withObject("/metadata/labels").put(RunLabels.CAMPAIGN, "study-aaaaaaaa");
        claim.withObject("/metadata/annotations")
                .put(RunLabels.CAMPAIGN, "study")
                .put(RunLabels.FOLDER, name)
                .put(RunLabels.SNAPSHOT, SNAPSHOT)
                .put(
                        RunLabels.ENDED,
                        verdict == null ? null : new EndedRun(name, verdict, null, "it was edited").json());
        Path copy = Files.createDirectories(folder.resolve("interrupted/run-" + (claims.size() - 1)));
        Files.writeString(copy.resolve("summary.json"), """
                {"formatVersion": 1, "ending": "%s", "endingDetail": "", "partial": %b, "passed": %b, "safety": "%s", "throughput": %s,
                 "latencyMs": {}, "faults": [], "warnings": []}""".formatted(
                verdict == null ? "interrupted" : "completed", verdict == null, verdict != null, safety, throughput));
    }

    private ObjectNode campaign(String phase) {
        ObjectNode campaign = Kubectl.JSON.createObjectNode();
        campaign.withObject("/metadata").put("name", "study").put("uid", "aaaaaaaa");
        campaign.withObject("/status")
                .put("phase", phase)
                .withObject("/snapshot")
                .put("resources", SNAPSHOT);
        campaigns.add(campaign);
        return campaign;
    }

    private CampaignSummary arrange() throws IOException {
        return ((StoredCampaign) store().find("study")).arrange(folder);
    }

    @Test
    void theVolumesAloneTellWhichRunsCount() throws IOException {
        run("1-r0", null, "held", 1);
        run("1-r0", RunVerdict.Passed, "held", 100);
        run("2-r0", RunVerdict.Passed, "held", 300);
        run("1-r1", RunVerdict.Passed, "held", 200);
        run("2-r1", RunVerdict.Lost, "held", 2);

        CampaignSummary summary = arrange();

        assertThat(summary.partial()).isFalse();
        assertThat(summary.exitStatus()).isEqualTo(3);
        assertThat(summary.groups())
                .extracting(group -> group.throughput().mean())
                .containsExactly(150.0, null);
        assertThat(summary.groups())
                .extracting(group -> group.runs() + " " + group.failed())
                .containsExactly("2 0", "2 1");
        assertThat(summary.lost()).containsExactly(new CampaignSummary.Lost("2-r1", "it was edited"));
        assertThat(folder.resolve("interrupted").toFile().list()).containsExactlyInAnyOrder("run-0", "run-4");
        assertThat(Results.json(arrange())).as("again, as on resuming").isEqualTo(Results.json(summary));
    }

    @Test
    void aViolationInARunThatWasCutOffIsNotHiddenByItsRepetition() throws IOException {
        run("1-r0", null, "violated", 1);
        run("1-r0", RunVerdict.Passed, "held", 100);

        assertThat(arrange().violatedSafety()).isTrue();
    }

    @Test
    void norIsOneInARunThatCompletedAfterItsExperimentWasDeleted() throws IOException {
        run("1-r0", RunVerdict.Violated, "violated", 1);
        claims.getFirst().withObject("/metadata/annotations").remove(RunLabels.ENDED);
        run("1-r0", RunVerdict.Passed, "held", 100);

        assertThat(arrange().exitStatus()).isOne();
    }

    @Test
    void onlyALostRunsVolumeMayStayUnread() throws Exception {
        run("1-r0", RunVerdict.Lost, "held", 1);
        var messages = new ArrayList<String>();
        var store =
                new Store(kubectl("echo the node is gone >&2; exit 1"), claims, List.of(), campaigns, messages::add);

        assertThat(((StoredCampaign) store.find("study"))
                        .collectIn(folder.resolve("new"))
                        .lost())
                .hasSize(1);
        assertThat(messages).singleElement().asString().contains("was not read", "the node is gone");

        run("2-r0", RunVerdict.Passed, "held", 1);
        var needed = (StoredCampaign) new Store(kubectl("exit 1"), claims, List.of(), campaigns, _ -> {}).find("study");
        assertThatThrownBy(() -> needed.collectIn(folder.resolve("new"))).isInstanceOf(Kubectl.Failure.class);
    }

    @Test
    void aMissingDefinitionOfAnotherKindMakesNoRunPassForDeleted() throws Exception {
        claim("live").withObject("/metadata/labels").put(RunLabels.RUN, "live-bbbbbbbb");
        Kubectl kubectl = kubectl("""
                case "$3" in
                  *performancechecks*|*campaigns*) echo "the server doesn't have a resource type" >&2; exit 1;;
                  experiments*) echo '{"items": [{"metadata": {"name": "live", "uid": "bbbbbbbb"}}]}';;
                  *) echo '{"items": %s}';;
                esac""".formatted(claims));

        assertThat(Store.read(kubectl, _ -> {}).entries())
                .extracting(Store.Entry::state)
                .containsExactly(Store.State.RUNNING);
    }

    private Kubectl kubectl(String script) throws IOException {
        Path program = Files.writeString(Files.createTempFile(folder, "kubectl", ""), "#!/bin/sh\n" + script);
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        return new Kubectl(program.toString(), null);
    }

    @Test
    void aRunThatWasRepeatedIsNotRemovedByItsName() throws IOException {
        run("1-r0", null, "held", 1);
        run("1-r0", RunVerdict.Passed, "held", 100);

        assertThatThrownBy(() -> store().findRemovable("run")).hasMessageContainingAll("has 2 results", "run-0");
    }

    @Test
    void aRunWhoseVolumeWasDeletedIsNotLeftOutInSilence() throws IOException {
        campaign("Succeeded")
                .withArray("/status/runs")
                .addObject()
                .put("name", "1-r0")
                .put("verdict", "Passed");

        assertThat(arrange().lost()).containsExactly(new CampaignSummary.Lost("1-r0", "its volume was deleted"));
    }

    @Test
    void nothingOfACampaignIsRemovedBeforeItHasEnded() throws IOException {
        run("1-r0", RunVerdict.Passed, "held", 100);
        ObjectNode campaign = campaign("Running");

        assertThatThrownBy(() -> store().findRemovable("study")).hasMessageContaining("still running");
        campaign.withObject("/spec").put("suspend", true);
        assertThat(store().find("study").id()).isEqualTo("study-aaaaaaaa");
        assertThatThrownBy(() -> store().findRemovable("study")).hasMessageContaining("has not ended");
        assertThatThrownBy(() -> store().findRemovable("run-0")).hasMessageContaining("has not ended");
        campaign.withObject("/status").put("phase", "Succeeded");
        assertThat(store().findRemovable("study").id()).isEqualTo("study-aaaaaaaa");
    }

    @Test
    void aNameWithSeveralResultsFetchesTheLatestAndRemovesNone() throws IOException {
        run("1-r0", RunVerdict.Passed, "held", 100);
        claim("study");

        assertThat(store().entries()).extracting(Store.Entry::id).containsExactly("study-1", "study-aaaaaaaa");
        assertThat(store().find("study").id()).isEqualTo("study-1");
        assertThatThrownBy(() -> store().findRemovable("study")).hasMessageContaining("has 2 results");
        assertThat(store().findRemovable("study-aaaaaaaa")).isInstanceOf(StoredCampaign.class);
    }
}
