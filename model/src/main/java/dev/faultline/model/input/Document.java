package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.planning.PlanWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A resource whose {@code spec} has not been looked at yet. What Kubernetes adds to a resource is passed over. */
record Document(Kind kind, String name, String place, Value spec, Value namespace) {
    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "spec", "status");
    private static final List<String> METADATA = List.of(
            "name",
            "namespace",
            "labels",
            "annotations",
            "generateName",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "ownerReferences",
            "finalizers",
            "managedFields",
            "selfLink");

    Document(Kind kind, String name, String place, Value spec) {
        this(kind, name, place, spec, new Value.Absent(place));
    }

    /** Spelled as users write them. */
    enum Kind {
        Experiment,
        FaultSchedule,
        Campaign,
        PerformanceCheck
    }

    static List<Document> read(Source source) {
        var documents = new ArrayList<Document>();
        for (Value value : YamlReader.documents(source)) {
            collect(value, documents);
        }
        if (documents.isEmpty()) {
            throw new BadInput("holds no resource", "add an Experiment or a FaultSchedule").in(source.name());
        }
        return documents;
    }

    private static void collect(Value value, List<Document> documents) {
        if (value instanceof Value.Absent) {
            return;
        }
        Value.Mapping resource =
                Binder.mapping(value, "", "write a resource, with apiVersion, kind, metadata and spec");
        if (resource.get("kind") instanceof Value.Absent) {
            Binder.fields(resource, "", FIELDS);
        }
        String kind = required(resource.get("kind"), "kind", "add kind: Experiment or kind: FaultSchedule");
        if (kind.endsWith("List")) {
            Binder.items(resource.get("items"), "items").forEach(item -> collect(item, documents));
        } else {
            documents.add(of(kind(resource.get("kind"), kind), Binder.fields(resource, "", FIELDS)));
        }
    }

    private static Kind kind(Value value, String kind) {

        List<String> known = Stream.of(Kind.values()).map(Kind::name).toList();
        if (!known.contains(kind)) {
            throw Names.unknown("kind", "kind", kind, known).in(value.place());
        }
        return Kind.valueOf(kind);
    }

    private static Document of(Kind kind, Value.Mapping resource) {
        Value version = resource.get("apiVersion");
        String mend = "write apiVersion: " + PlanWriter.API_VERSION;
        if (!required(version, "apiVersion", mend).equals(PlanWriter.API_VERSION)) {
            throw version.refuse("apiVersion", "unknown version " + version.describe(), mend);
        }
        Value given =
                Binder.fields(resource.get("metadata"), "metadata", METADATA).get("name");
        String name = required(given, "metadata.name", "add metadata: {name: my-name}");
        if (!Names.isResourceName(name)) {
            throw given.refuse(
                    "metadata.name",
                    given.describe() + " is not a Kubernetes name",
                    "use up to 253 lower-case letters, digits, dashes and dots, with a letter or digit at each end and beside each dot");
        }
        return new Document(
                kind,
                name,
                given.place(),
                resource.get("spec"),
                ((Value.Mapping) resource.get("metadata")).get("namespace"));
    }

    private static String required(Value value, String path, String mend) {
        if (value instanceof Value.Absent) {
            throw value.refuse(path, "missing", mend);
        }
        return Binder.string(value, path);
    }
}
