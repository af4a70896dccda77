package dev.faultline.cli;

import dev.faultline.model.input.CampaignInput;
import dev.faultline.model.input.CheckInput;
import dev.faultline.model.input.ExperimentInput;
import dev.faultline.model.input.Resources;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Entries;
import dev.faultline.model.planning.PlanWriter;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.ExperimentSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Check the files without running them.", sortOptions = false)
final class ValidateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(names = "--json", description = "Print the resources as a Kubernetes List, with defaults filled in.")
    boolean json;

    ValidateCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    private record Checked(RunPlan plan, ExperimentSpec given) {}

    private record Search(CheckPlan plan, ExperimentSpec template) {}

    @Override
    public Integer call() throws IOException {
        var planner = new Planner(plugins.load(terminal).catalog());
        Resources resources = input.parse(input.read());
        var experiments = new ArrayList<Checked>();
        var schedules = new LinkedHashMap<String, List<Fault>>();
        for (ExperimentInput experiment : resources.experiments()) {
            RunPlan plan = experiment.plan(planner);
            experiments.add(new Checked(plan, experiment.spec()));
            if (experiment.spec().faultSchedule() != null) {
                schedules.putIfAbsent(experiment.spec().faultSchedule(), plan.faults());
            }
        }
        var checks = new ArrayList<Search>();
        for (CheckInput check : resources.checks()) {
            CheckPlan plan = check.plan(planner);
            checks.add(new Search(plan, check.template()));
            if (check.template().faultSchedule() != null) {
                schedules.putIfAbsent(
                        check.template().faultSchedule(), plan.template().faults());
            }
        }
        List<CampaignPlan> campaigns = resources.campaigns().stream()
                .map(campaign -> campaign.plan(planner))
                .toList();
        Map<String, List<Fault>> unused = resources.unusedSchedules(planner);
        schedules.putAll(unused);
        var advice = new LinkedHashSet<String>();
        experiments.forEach(experiment -> advice.addAll(Advice.on(experiment.plan, unused.keySet())));
        campaigns.forEach(campaign -> advice.addAll(Advice.on(campaign, unused.keySet())));
        checks.forEach(check -> advice.addAll(Advice.on(check.plan.template(), unused.keySet())));
        advice.forEach(terminal::note);
        if (json) {
            printResources(experiments, resources.campaigns(), checks, schedules);
        } else {
            campaigns.forEach(campaign -> terminal.println(
                    "Campaign " + campaign.course().name() + " is valid: " + Figures.outline(campaign.course())));
            checks.forEach(check -> terminal.println(
                    "PerformanceCheck " + check.plan.name() + " is valid: " + CheckText.outline(check.plan)));
            printVerdicts(experiments, schedules, unused.keySet());
        }
        return 0;
    }

    private void printVerdicts(List<Checked> experiments, Map<String, List<Fault>> schedules, Set<String> unused) {
        for (Checked experiment : experiments) {
            ExperimentPlan plan = experiment.plan.experiment();
            terminal.println("Experiment " + plan.name() + " is valid: " + Figures.outline(plan));
        }
        schedules.forEach((name, faults) -> {
            String caveat = unused.contains(name) ? " (replica ids and message types need an Experiment to check)" : "";
            terminal.println(
                    "FaultSchedule " + name + " is valid: " + Figures.counted(faults.size(), "fault") + caveat);
        });
    }

    private void printResources(
            List<Checked> experiments,
            List<CampaignInput> campaigns,
            List<Search> checks,
            Map<String, List<Fault>> schedules) {
        var items = new ArrayList<Map<String, Object>>();
        for (Checked experiment : experiments) {
            String name = experiment.plan.experiment().name();
            items.add(PlanWriter.resource("Experiment", name, filledIn(experiment.plan, experiment.given)));
        }
        for (Search check : checks) {
            Map<String, Object> spec = PlanWriter.spec(check.plan, filledIn(check.plan.template(), check.template));
            items.add(PlanWriter.resource("PerformanceCheck", check.plan.name(), spec));
        }
        var specs = new LinkedHashMap<String, Object>();
        for (CampaignInput campaign : campaigns) {
            items.add(PlanWriter.resource("Campaign", campaign.name(), campaign.filledIn()));
            specs.putAll(campaign.schedules());
        }
        schedules.forEach((name, faults) -> specs.put(name, PlanWriter.spec(faults)));
        specs.forEach((name, spec) -> items.add(PlanWriter.resource("FaultSchedule", name, spec)));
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
            spec.put("pods", PlanWriter.spec(given.pods()));
        }
        return spec;
    }
}
