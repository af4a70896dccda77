package dev.faultline.operator.desired;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.faultline.crds.Campaign;
import dev.faultline.model.BadInput;
import dev.faultline.model.spec.CampaignSpec;

/**
 * A null in a case removes a field from the template, but a client-side {@code kubectl apply} drops it before the API
 * server sees it. It survives in the annotation in which kubectl keeps the file.
 */
public final class TypedNulls {
    private static final String APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final ObjectMapper JSON = new ObjectMapper();

    private TypedNulls() {}

    /** The spec with the file's cases, unless they have been changed since. */
    public static CampaignSpec restoredIn(Campaign campaign) {
        ObjectNode spec = JSON.valueToTree(campaign.getSpec());
        try {
            JsonNode typed = JSON.readTree(
                            campaign.getMetadata().getAnnotations().getOrDefault(APPLIED, "{}"))
                    .at("/spec/cases");
            // As text, since the width in which a number was read does not matter.
            if (withoutNulls(typed.deepCopy())
                    .toString()
                    .equals(spec.path("cases").toString())) {
                spec.set("cases", typed);
            }
            return JSON.treeToValue(spec, CampaignSpec.class);
        } catch (JsonProcessingException _) {
            throw new BadInput("metadata.annotations", APPLIED + " is not JSON", "remove it");
        }
    }

    private static JsonNode withoutNulls(JsonNode value) {
        if (value instanceof ObjectNode fields) {
            fields.removeNulls();
        }
        value.forEach(TypedNulls::withoutNulls);
        return value;
    }
}
