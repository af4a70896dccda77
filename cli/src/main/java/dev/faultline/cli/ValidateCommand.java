package dev.faultline.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Entries;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.ExperimentSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Check the files without running them.", sortOptions = false)
final class ValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Option(names = "--json", description = "Print the resources as a Kubernetes List, with defaults filled in.")
    boolean json;

    ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var planner = new Planner(Catalog.load());
        Resources resources = input.parse(input.read());
        var plans = new LinkedHashMap<RunPlan, ExperimentSpec>();
        resources.experiments().forEach(experiment -> plans.put(experiment.plan(planner), experiment.spec()));
        Map<String, List<Fault>> unused = resources.unusedSchedules(planner);
        plans.keySet().stream()
                .flatMap(plan -> Advice.on(plan, unused.keySet()).stream())
                .distinct()
                .forEach(terminal::note);

        var schedules = new LinkedHashMap<String, List<Fault>>();
        plans.forEach((plan, spec) -> {
            if (spec.faultSchedule() != null) {
                schedules.putIfAbsent(spec.faultSchedule(), plan.faults());
            }
        });
        schedules.putAll(unused);
        if (json) {
            printResources(plans, schedules);
            return 0;
        }
        plans.keySet()
                .forEach(plan -> terminal.println(
                        "Experiment " + plan.experiment().name() + " is valid: " + Figures.outline(plan.experiment())));
        schedules.forEach((name, faults) ->
                terminal.println("FaultSchedule " + name + " is valid: " + Figures.counted(faults.size(), "fault")
                        + (unused.containsKey(name)
                                ? " (replica ids and message types are checked only with an Experiment)"
                                : "")));
        return 0;
    }

    private void printResources(Map<RunPlan, ExperimentSpec> plans, Map<String, List<Fault>> schedules) {
        var items = new ArrayList<Map<String, Object>>();
        plans.forEach((plan, given) ->
                items.add(PlanWriter.resource("Experiment", plan.experiment().name(), filledIn(plan, given))));
        schedules.forEach(
                (name, faults) -> items.add(PlanWriter.resource("FaultSchedule", name, PlanWriter.spec(faults))));
        terminal.printJson(new Entries()
                .put("apiVersion", "v1")
                .put("kind", "List")
                .put("items", items)
                .map());
    }

    /** A seed that was not given is drawn for each run, so there is none to show. */
    private static Map<String, Object> filledIn(RunPlan plan, ExperimentSpec given) {
        Map<String, Object> spec = PlanWriter.spec(plan.experiment());
        if (given.seed() == null) {
            spec.remove("seed");
        }
        if (given.faultSchedule() != null) {
            spec.put("faultSchedule", given.faultSchedule());
        }
        if (given.pods() != null) {
            var mapper = new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
            spec.put("pods", mapper.convertValue(given.pods(), Map.class));
        }
        return spec;
    }
}
