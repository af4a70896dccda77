package dev.faultline.results.report;

import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.status.Summary;
import dev.faultline.results.CampaignSummary;
import dev.faultline.results.CampaignSummary.Group;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A campaign's groups, and the parameters by which they differ. */
final class Matrix {
    /** A group that has runs. */
    record Row(Group group, List<Summary> runs) {
        /** Empty where a case leaves the parameter as the template has it. */
        Optional<Object> value(String path) {
            return Optional.ofNullable(group.parameters().get(path));
        }

        String spelled(String path) {
            return value(path)
                    .map(CampaignPlan::spell)
                    .orElse(group.parameters().containsKey(path) ? "none" : "default");
        }

        String label(List<String> paths) {
            return paths.stream()
                    .map(path -> isAlgorithm(path) ? spelled(path) : path + "=" + spelled(path))
                    .collect(Collectors.joining(", "));
        }

        /** Unlike a label, it is never shortened. */
        private List<Object> key(List<String> paths) {
            return paths.stream()
                    .<Object>map(path -> List.of(group.parameters().containsKey(path), value(path)))
                    .toList();
        }
    }

    private final List<Row> rows = new ArrayList<>();
    private final List<String> paths;

    Matrix(CampaignSummary campaign) {
        int next = 0;
        for (Group group : campaign.groups()) {
            int results = group.folders().size();
            if (results > 0) {
                rows.add(new Row(group, campaign.runs().subList(next, next + results)));
            }
            next += results;
        }
        paths = rows.stream()
                .flatMap(row -> row.group().parameters().keySet().stream())
                .distinct()
                .filter(path -> split(rows, List.of(path)).size() > 1)
                .toList();
    }

    static boolean isAlgorithm(String path) {
        return path.equals("algorithm.name") || path.equals("algorithm");
    }

    List<Row> rows() {
        return rows;
    }

    /** Those that vary. */
    List<String> paths() {
        return paths;
    }

    /** What is being compared: the algorithm if it varies, or else the first parameter that does. */
    List<String> rivalry() {
        return paths.stream()
                .filter(Matrix::isAlgorithm)
                .findFirst()
                .or(() -> paths.stream().findFirst())
                .stream()
                .toList();
    }

    /** The other parameters, without those that follow from earlier ones, as an algorithm's smallest cluster does from its name. */
    List<String> besides(List<String> chosen) {
        var known = new ArrayList<>(chosen);
        for (String path : paths) {
            int kinds = split(rows, known).size();
            known.add(path);
            if (split(rows, known).size() == kinds) {
                known.removeLast();
            }
        }
        return known.subList(chosen.size(), known.size());
    }

    /** Sets of rows that agree in these parameters, in the order of the campaign. */
    static Collection<List<Row>> split(List<Row> some, List<String> by) {
        return some.stream()
                .collect(Collectors.groupingBy(row -> row.key(by), LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
