package dev.faultline.model.input;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.BadInput;
import dev.faultline.model.control.RunLabels;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.spec.CampaignSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A Campaign with its schedules as one text. In a cluster its status and each of its volumes keep that, so that no later
 * edit changes a run, and the runs can be put together when the Campaign is gone.
 */
public final class CampaignSnapshot {
    /** A null in a case removes a field, so it stays. */
    private static final ObjectMapper JSON = new ObjectMapper()
            .setDefaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));

    private static final int RUNS_OF_A_SEARCH = 10;

    private CampaignSnapshot() {}

    /** The schedules that it takes to {@link #write} one. */
    public static Set<String> scheduleNames(String name, CampaignSpec spec) {
        return read(text(name, spec, Map.of())).scheduleNames();
    }

    /** Throws {@link BadInput} for a mistake that shows without the plug-ins, and for more than a cluster takes. */
    public static String write(String name, CampaignSpec spec, Map<String, FaultScheduleSpec> schedules) {
        String text = text(name, spec, schedules);
        if (text.getBytes(StandardCharsets.UTF_8).length > Limits.CLUSTER_CAMPAIGN_BYTES) {
            throw new BadInput(
                    "spec",
                    "takes more than " + (Limits.CLUSTER_CAMPAIGN_BYTES >> 10) + " KiB with its schedules",
                    "repeat faults with every, or split the campaign");
        }
        CampaignCourse course = read(text).course();
        if (course.runs() * (spec.capacity() == null ? 1 : RUNS_OF_A_SEARCH) > Limits.CLUSTER_CAMPAIGN_RUNS) {
            throw new BadInput(
                    "spec",
                    "expands to more than %d runs, each of which would take a volume (a search counts as %d)"
                            .formatted(Limits.CLUSTER_CAMPAIGN_RUNS, RUNS_OF_A_SEARCH),
                    "give fewer values or repetitions, or split the campaign");
        }
        return text;
    }

    public static CampaignInput read(String text) {
        return Resources.parse(Source.of("the campaign's snapshot", text))
                .onlyCampaign()
                .orElseThrow();
    }

    /** A resource as the API server takes it. */
    public static JsonNode manifest(String kind, String name, Record spec) {
        return JSON.valueToTree(PlanWriter.resource(kind, name, spec));
    }

    private static String text(String name, CampaignSpec spec, Map<String, FaultScheduleSpec> schedules) {
        var items = new ArrayList<>(List.of(manifest("Campaign", RunLabels.experiment(name), spec)));
        schedules.forEach((schedule, faults) -> items.add(manifest("FaultSchedule", schedule, faults)));
        return JSON.createObjectNode()
                .put("kind", "List")
                .set("items", JSON.valueToTree(items))
                .toString();
    }
}
