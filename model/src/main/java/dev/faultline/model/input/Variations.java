package dev.faultline.model.input;

import dev.faultline.model.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a campaign varies: each of its cases with each point of its matrix. A {@code --set} overrides both. */
final class Variations {
    /**
     * @param parameters what tells it from the others
     * @param settings in the order in which they apply
     */
    record Variation(Map<String, @Nullable Object> parameters, List<Setting> settings) {}

    private final Map<String, List<Setting>> matrix = new LinkedHashMap<>();
    private final List<List<Setting>> cases = new ArrayList<>();
    /** The paths that the file varies. */
    private final Set<String> varied = new HashSet<>();

    Variations(Value matrixValue, Value casesValue, List<Setting> overrides) {
        Binder.mapping(matrixValue, "spec.matrix", "write each entry as PATH: [VALUE, ...]")
                .fields()
                .forEach(this::addAxis);
        if (!(casesValue instanceof Value.Absent)) {
            entries(casesValue, "spec.cases").forEach(this::addCase);
        }
        for (Setting override : overrides) {
            matrix.put(override.path(), List.of(override));
            cases.forEach(
                    settings -> settings.removeIf(setting -> setting.path().equals(override.path())));
        }
    }

    /** Not a long, which a large matrix would overflow. */
    double count() {
        return matrix.values().stream().mapToDouble(List::size).reduce(Math.max(1, cases.size()), (a, b) -> a * b);
    }

    /** The cases vary slowest, and the matrix's last path fastest. Of equal ones, only the first is kept. */
    List<Variation> all() {
        List<List<Setting>> points = cases.isEmpty() ? List.of(List.of()) : cases;
        for (List<Setting> axis : matrix.values()) {
            points = points.stream()
                    .flatMap(point -> axis.stream()
                            .map(value -> Stream.concat(point.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        var distinct = new LinkedHashMap<Object, Variation>();
        for (List<Setting> point : points) {
            Map<String, @Nullable Object> parameters =
                    plain(point.stream().filter(this::touchesVaried).toList());
            distinct.putIfAbsent(parameters, new Variation(parameters, Setting.inOrder(point)));
        }
        return List.copyOf(distinct.values());
    }

    /** The overrides that are no parameter of any variation, in the order in which they apply. */
    List<Setting> constants() {
        return Setting.inOrder(matrix.values().stream()
                .map(List::getFirst)
                .filter(setting -> !touchesVaried(setting))
                .toList());
    }

    Map<String, Object> plainMatrix() {
        var axes = new LinkedHashMap<String, Object>();
        matrix.forEach((path, axis) -> {
            var values = new ArrayList<@Nullable Object>();
            axis.forEach(setting -> values.add(Binder.plain(setting.value(), path)));
            axes.put(path, values);
        });
        return axes;
    }

    List<Map<String, @Nullable Object>> plainCases() {
        return cases.stream().map(Variations::plain).toList();
    }

    /** An override inside a varied value must show beside it, or that value would mislabel the figures. */
    private boolean touchesVaried(Setting setting) {
        return varied.stream().anyMatch(path -> (setting.path() + ".").startsWith(path + "."));
    }

    private void addAxis(String path, Value values) {
        String field = "spec.matrix." + Names.shortened(path);
        if (values instanceof Value.Mapping) {
            throw values.refuse(
                    field,
                    "expected a list, found a mapping",
                    "write the path with dots, as in workload.rate: [100, 200]");
        }
        matrix.put(
                path,
                entries(values, field).stream()
                        .map(value -> Setting.of(path, value))
                        .toList());
        varied.add(path);
    }

    private void addCase(Value entry) {
        String field = "spec.cases[" + cases.size() + "]";
        var settings = new ArrayList<Setting>();
        Binder.mapping(entry, field, "write it like {algorithm.name: pbft, replicas: 4}")
                .fields()
                .forEach((path, value) -> {
                    if (matrix.containsKey(path)) {
                        throw value.refuse(
                                field, Names.quote(path) + " is in the matrix too", "vary it in one of the two");
                    }
                    settings.add(Setting.of(path, value));
                    varied.add(path);
                });
        cases.add(settings);
    }

    private static List<Value> entries(Value list, String field) {
        List<Value> items = Binder.items(list, field);
        if (items.isEmpty()) {
            throw list.refuse(field, "is empty, so nothing would run", "fill it in, or remove it");
        }
        return items;
    }

    private static Map<String, @Nullable Object> plain(List<Setting> settings) {
        var values = new LinkedHashMap<String, @Nullable Object>();
        settings.forEach(setting -> values.put(setting.path(), Binder.plain(setting.value(), setting.path())));
        return values;
    }
}
