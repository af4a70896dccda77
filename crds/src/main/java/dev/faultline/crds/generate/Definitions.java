package dev.faultline.crds.generate;

import dev.faultline.crds.Campaign;
import dev.faultline.crds.Experiment;
import dev.faultline.crds.FaultSchedule;
import dev.faultline.crds.PerformanceCheck;
import io.fabric8.crdv2.generator.CRDGenerationInfo;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinitionBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Generates the definitions from the records, and adds the columns and the rules that the records cannot carry. */
public final class Definitions implements CRDPostProcessor {
    private static final List<CustomResourceColumnDefinition> EXPERIMENT_COLUMNS = List.of(
            column("Phase", "string", ".status.phase"),
            column("Leader", "integer", ".status.leader"),
            column("Throughput", "number", ".status.figures.throughput"),
            column("P99-ms", "number", ".status.figures.p99Ms"),
            column("Faults", "string", ".status.activeFaults"),
            column("Passed", "boolean", ".status.result.passed"),
            column("Problem", "string", ".status.problem"),
            column("Age", "date", ".metadata.creationTimestamp"),
            wide(column("Algorithm", "string", ".spec.algorithm.name")),
            wide(column("Replicas", "integer", ".status.replicas")),
            wide(column("Engine", "string", ".status.networkEngine")),
            wide(column("Message", "string", ".status.message")));

    private static final List<CustomResourceColumnDefinition> CHECK_COLUMNS = List.of(
            column("Phase", "string", ".status.phase"),
            column("Runs", "integer", ".status.runs"),
            column("Anomalies", "integer", ".status.anomalyCount"),
            column("Passed", "boolean", ".status.result.passed"),
            column("Problem", "string", ".status.problem"),
            column("Age", "date", ".metadata.creationTimestamp"),
            wide(column("Algorithm", "string", ".spec.template.algorithm.name")),
            wide(column("Message", "string", ".status.message")));

    private static final List<CustomResourceColumnDefinition> CAMPAIGN_COLUMNS = List.of(
            column("Phase", "string", ".status.phase"),
            column("Total", "integer", ".status.total"),
            column("Finished", "integer", ".status.finished"),
            column("Failed", "integer", ".status.failed"),
            column("Suspend", "boolean", ".spec.suspend"),
            column("Problem", "string", ".status.problem"),
            column("Age", "date", ".metadata.creationTimestamp"),
            wide(column("Message", "string", ".status.message")));

    private Definitions() {}

    /** The one argument is the folder to write to. */
    public static void main(String[] args) throws IOException {
        CRDGenerationInfo generated = new CRDGenerator()
                .customResourceClasses(Experiment.class, FaultSchedule.class, PerformanceCheck.class, Campaign.class)
                .withPostProcessor(new Definitions())
                .withMinQuotes(true)
                .inOutputDir(Path.of(args[0]).toFile())
                .detailedGenerate();
        // With Helm 3, helm show crds joins the files as they are.
        for (var versions : generated.getCRDDetailsPerNameAndVersion().values()) {
            Path file = Path.of(Objects.requireNonNull(versions.get("v1")).getFilePath());
            Files.writeString(file, "---\n" + Files.readString(file));
        }
    }

    @Override
    public HasMetadata process(HasMetadata generated, String apiVersion) {
        var definition = (CustomResourceDefinition) generated;
        CustomResourceDefinitionVersion version =
                definition.getSpec().getVersions().getFirst();
        var resource = new Field("", version.getSchema().getOpenAPIV3Schema());
        String kind = definition.getSpec().getNames().getKind();
        if (kind.equals(HasMetadata.getKind(Experiment.class))) {
            version.setAdditionalPrinterColumns(EXPERIMENT_COLUMNS);
            SchemaRules.refineExperiment(resource);
        } else if (kind.equals(HasMetadata.getKind(PerformanceCheck.class))) {
            version.setAdditionalPrinterColumns(CHECK_COLUMNS);
            SchemaRules.refineCheck(resource);
        } else if (kind.equals(HasMetadata.getKind(Campaign.class))) {
            version.setAdditionalPrinterColumns(CAMPAIGN_COLUMNS);
            SchemaRules.refineCampaign(resource);
        } else {
            SchemaRules.refineSchedule(resource);
        }
        return definition;
    }

    private static CustomResourceColumnDefinition column(String name, String type, String path) {
        return new CustomResourceColumnDefinitionBuilder()
                .withName(name)
                .withType(type)
                .withJsonPath(path)
                .build();
    }

    /** The others state no priority: the server drops a zero, and a second server-side apply would then conflict. */
    private static CustomResourceColumnDefinition wide(CustomResourceColumnDefinition column) {
        return column.edit().withPriority(1).build();
    }
}
