package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the installed dashboards, whose variables and queries are resolved as Grafana resolves them. */
record Dashboard(String name, JsonNode json) {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern LABEL = Pattern.compile("\\{\\{(\\w+)}}");
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");

    /** @param panel the dashboard's name and the title of a panel or an annotation */
    record Query(String panel, String legend, String expression, Map<String, String> variables) {
        String over(long millis) {
            var all = new HashMap<>(variables);
            all.put("__rate_interval", millis + "ms");
            all.put("__range", millis + "ms");
            return fill(expression, all);
        }

        String legendOf(JsonNode series) {
            return LABEL.matcher(legend)
                    .replaceAll(
                            label -> series.path("metric").path(label.group(1)).asText());
        }
    }

    static List<Dashboard> installed() {
        return Command.run("kubectl", "get", "configmaps", "-n", "faultline", "-l", "grafana_dashboard=1", "-o", "json")
                .json()
                .at("/items/0/data")
                .propertyStream()
                .map(file -> new Dashboard(
                        file.getKey().replace(".json", ""),
                        Command.parse(file.getValue().asText())))
                .toList();
    }

    /** What each variable offers, once those before it have the user's choice, or else "All". */
    Map<String, List<String>> options(Prometheus prometheus, Map<String, String> chosen) {
        var options = new HashMap<String, List<String>>();
        for (JsonNode variable : json.at("/templating/list")) {
            if (variable.path("type").asText().equals("query")) {
                Matcher query = LABEL_VALUES.matcher(variable.path("query").asText());
                assertThat(query.matches()).as("%s", variable).isTrue();
                String selector = fill(query.group(1), values(options, chosen));
                options.put(variable.path("name").asText(), prometheus.labelValues(selector, query.group(2)));
            }
        }
        return options;
    }

    /** Of its annotations and its panels. A panel that repeats has them once for each value. */
    List<Query> queries(Prometheus prometheus, Map<String, String> chosen) {
        Map<String, List<String>> options = options(prometheus, chosen);
        Map<String, String> variables = values(options, chosen);
        var queries = new ArrayList<Query>();
        for (JsonNode annotation : json.at("/annotations/list")) {
            queries.add(new Query(
                    name + "/" + annotation.path("name").asText() + " annotation",
                    annotation.path("titleFormat").asText(),
                    annotation.path("expr").asText(),
                    variables));
        }
        for (JsonNode panel : json.path("panels")) {
            String repeat = panel.path("repeat").asText();
            for (String value : repeat.isEmpty() ? List.of("") : options.get(repeat)) {
                var own = new HashMap<>(variables);
                own.put(repeat, value);
                String title = name + "/" + fill(panel.path("title").asText(), own);
                panel.path("targets")
                        .forEach(target -> queries.add(new Query(
                                title,
                                target.path("legendFormat").asText(),
                                target.path("expr").asText(),
                                own)));
            }
        }
        return queries;
    }

    private static Map<String, String> values(Map<String, List<String>> options, Map<String, String> chosen) {
        var values = new HashMap<String, String>();
        options.forEach((variable, all) ->
                values.put(variable, chosen.getOrDefault(variable, "(" + String.join("|", all) + ")")));
        return values;
    }

    private static String fill(String text, Map<String, String> values) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            assertThat(values).as(text).containsKey(variable.group(1));
            return values.get(variable.group(1));
        });
    }
}
