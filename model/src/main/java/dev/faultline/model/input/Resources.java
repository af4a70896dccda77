package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.FaultScheduleSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The resources of some files, with the command line's settings applied to each experiment, campaign and check. */
public final class Resources {
    private final Map<String, Document> experimentDocuments = new LinkedHashMap<>();
    private final Map<String, Document> campaignDocuments = new LinkedHashMap<>();
    private final Map<String, Document> checkDocuments = new LinkedHashMap<>();
    private final Map<String, Document> schedules = new LinkedHashMap<>();
    private final List<ExperimentInput> experiments;
    private final List<CampaignInput> campaigns;
    private final List<CheckInput> checks;
    private final String files;

    private Resources(List<Source> sources, List<Setting> settings) {
        files = sources.stream().map(Source::name).collect(Collectors.joining(", "));
        sources.stream().distinct().map(Document::read).flatMap(List::stream).forEach(this::add);
        List<Setting> ordered = Setting.inOrder(settings);
        experiments = experimentDocuments.values().stream()
                .map(document -> new ExperimentInput(document, schedules, ordered))
                .toList();
        campaigns = campaignDocuments.values().stream()
                .map(document -> new CampaignInput(document, schedules, ordered))
                .toList();
        checks = checkDocuments.values().stream()
                .map(document -> new CheckInput(document, schedules, ordered))
                .toList();
        if (experiments.isEmpty() && campaigns.isEmpty() && checks.isEmpty() && !settings.isEmpty()) {
            throw noExperiment();
        }
    }

    /** Throws {@link BadInput} for what is wrong in form; what is wrong in meaning is found by planning. */
    public static Resources parse(List<Source> sources, List<Setting> settings) {
        return new Resources(sources, settings);
    }

    public static Resources parse(Source... sources) {
        return new Resources(List.of(sources), List.of());
    }

    public List<ExperimentInput> experiments() {
        return experiments;
    }

    public List<CampaignInput> campaigns() {
        return campaigns;
    }

    public List<CheckInput> checks() {
        return checks;
    }

    /** The check to run. An experiment or a campaign beside it is left to {@code faultline run}. */
    public CheckInput onlyCheck() {
        if (checks.isEmpty()) {
            throw new BadInput(
                            "there is no PerformanceCheck",
                            "add one, or use faultline run for an Experiment or a Campaign")
                    .in(files);
        }
        refuseSecond(checkDocuments);
        return checks.getFirst();
    }

    /** The campaign to run; empty if there is none, and so an experiment is to run. */
    public Optional<CampaignInput> onlyCampaign() {
        if (!campaigns.isEmpty() && campaigns.size() + experiments.size() > 1) {
            Document last = List.copyOf(campaignDocuments.values()).getLast();
            throw new BadInput(
                            "metadata.name",
                            "Campaign " + Names.quote(last.name()) + " is not all that there is to run",
                            "run one Campaign or one Experiment at a time")
                    .in(last.place());
        }
        return campaigns.stream().findFirst();
    }

    /** The experiment to run. */
    public ExperimentInput only() {
        if (experiments.isEmpty()) {
            throw noExperiment();
        }
        refuseSecond(experimentDocuments);
        return experiments.getFirst();
    }

    private static void refuseSecond(Map<String, Document> ofKind) {
        if (ofKind.size() > 1) {
            Document second = List.copyOf(ofKind.values()).get(1);
            throw new BadInput(
                            "metadata.name",
                            Names.quote(second.name()) + " is a second " + second.kind(),
                            "run one at a time")
                    .in(second.place());
        }
    }

    /** The namespace that the option or the files name; null if none does. As kubectl does, it refuses a disagreement. */
    public @Nullable String namespace(@Nullable String option) {
        String chosen = option;
        List<Value> named = Stream.of(experimentDocuments, campaignDocuments, schedules)
                .flatMap(documents -> documents.values().stream())
                .map(Document::namespace)
                .filter(value -> !(value instanceof Value.Absent))
                .toList();
        for (Value value : named) {
            String name = Binder.text(value, "metadata.namespace");
            if (chosen != null && !chosen.equals(name)) {
                throw value.refuse(
                        "metadata.namespace",
                        value.describe() + " is not the run's namespace, " + Names.quote(chosen),
                        "name only one");
            }
            chosen = name;
        }
        return chosen;
    }

    /** Plans the only experiment. */
    public RunPlan plan(Planner planner) {
        return only().plan(planner);
    }

    /** Checks the schedules that nothing names, and returns their faults by the schedule's name. */
    public Map<String, List<Fault>> unusedSchedules(Planner planner) {
        var unused = new LinkedHashMap<>(schedules);
        experiments.forEach(experiment -> unused.remove(experiment.spec().faultSchedule()));
        checks.forEach(check -> unused.remove(check.template().faultSchedule()));
        campaigns.forEach(
                campaign -> unused.keySet().removeAll(campaign.schedules().keySet()));
        var faults = new LinkedHashMap<String, List<Fault>>();
        for (Document document : unused.values()) {
            var binder = new Binder();
            FaultScheduleSpec spec = binder.bind(FaultScheduleSpec.class, document.spec(), "spec");
            try {
                faults.put(document.name(), planner.faults(spec));
            } catch (BadInput refusal) {
                throw binder.locate(refusal);
            }
        }
        return faults;
    }

    private void add(Document document) {
        Map<String, Document> ofKind = switch (document.kind()) {
            case Experiment -> experimentDocuments;
            case FaultSchedule -> schedules;
            case Campaign -> campaignDocuments;
            case PerformanceCheck -> checkDocuments;
        };
        Document first = ofKind.putIfAbsent(document.name(), document);
        if (first != null) {
            throw new BadInput(
                            "metadata.name",
                            document.kind() + " " + Names.quote(document.name()) + " is also defined at "
                                    + first.place(),
                            "rename or remove one")
                    .in(document.place());
        }
    }

    private BadInput noExperiment() {
        String mend = checkDocuments.isEmpty()
                ? "add one, or name the file that holds it as well"
                : "a PerformanceCheck runs with faultline check";
        return new BadInput("there is no Experiment", mend).in(files);
    }
}
