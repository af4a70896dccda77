package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Quantities;
import dev.faultline.model.plan.CampaignCourse;
import dev.faultline.model.plan.CampaignPlan;
import dev.faultline.model.plan.CapacitySearch;
import dev.faultline.model.plan.Trial;
import dev.faultline.model.plan.Workload;
import dev.faultline.model.planning.Entries;
import dev.faultline.model.planning.Limits;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.spec.CampaignSpec;
import dev.faultline.model.spec.ExperimentSpec;
import dev.faultline.model.spec.FaultScheduleSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Campaign as it was typed, with the command line's settings. Planning it checks every combination. */
public final class CampaignInput {
    private static final List<String> FIELDS =
            List.of("template", "matrix", "cases", "repetitions", "parallelism", "capacity", "suspend");
    /** The fields of the Campaign itself that {@code --set} reaches. No Experiment has them. */
    private static final Set<String> COUNTS = Set.of("repetitions", "parallelism");

    private static final int DEFAULT_REPETITIONS = 3;

    private final Document document;
    private final Map<String, Document> schedules;
    private final Value template;
    private final Value capacity;
    private final List<Setting> capacityLimits = new ArrayList<>();
    private final Value suspend;
    private final Variations variations;
    private final List<Variations.Variation> all;
    private final int repetitions;
    private final int parallelism;

    CampaignInput(Document document, Map<String, Document> schedules, List<Setting> settings) {
        this.document = document;
        this.schedules = schedules;
        Value.Mapping spec = Binder.fields(document.spec(), "spec", FIELDS);
        var overrides = new ArrayList<Setting>();
        for (Setting setting : settings) {
            if (COUNTS.contains(setting.path())) {
                spec = spec.with(setting.path(), setting.value());
            } else {
                overrides.add(setting);
            }
        }
        capacity = spec.get("capacity");
        Binder.fields(capacity, "spec.capacity", List.of("p99", "p50")).fields().forEach((name, limit) -> {
            if (!(limit instanceof Value.Absent)) {
                capacityLimits.add(Setting.of("objectives." + name, limit));
            }
        });
        if (capacityLimits.isEmpty() && !(capacity instanceof Value.Absent)) {
            throw capacity.refuse("spec.capacity", "has no limit", "give one, as in capacity: {p99: 100ms}");
        }
        suspend = spec.get("suspend");
        template = spec.get("template");
        if (template instanceof Value.Absent) {
            throw template.refuse("spec.template", "missing", "add the spec of an Experiment, with a duration");
        }
        repetitions = count(spec, "repetitions", DEFAULT_REPETITIONS, Limits.CAMPAIGN_RUNS);
        parallelism = count(spec, "parallelism", 1, Limits.PARALLELISM);
        variations = new Variations(spec.get("matrix"), spec.get("cases"), overrides);
        if (variations.count() * repetitions > Limits.CAMPAIGN_RUNS) {
            throw document.spec()
                    .refuse(
                            "spec",
                            "expands to more than " + Limits.CAMPAIGN_RUNS + " runs",
                            "give fewer values or repetitions, or split the campaign");
        }
        all = variations.all();
    }

    public String name() {
        return document.name();
    }

    public CampaignPlan plan(Planner planner) {
        return plan(planner, planner.drawSeed());
    }

    /** Combinations that give no seed share this one, so that they meet the same load. */
    public CampaignPlan plan(Planner planner, long seed) {
        Planner seeded = planner.withSeed(seed);
        return new CampaignPlan(
                course(), all.stream().map(variation -> plan(seeded, variation)).toList());
    }

    /** Checks of each combination only what takes no plug-in. */
    public CampaignCourse course() {
        return new CampaignCourse(name(), all.stream().map(this::group).toList(), repetitions, parallelism);
    }

    /** Of each combination, in the order of the course's groups. */
    public List<ExperimentInput> experiments() {
        return all.stream().map(this::experiment).toList();
    }

    /** One run as an Experiment of its own. {@code seed} is for a combination that gives none. */
    public ExperimentInput experiment(Trial trial, long seed) {
        Variations.Variation variation = all.get(trial.group());
        long first = Objects.requireNonNullElse(experiment(variation).spec().seed(), seed);
        var settings = new ArrayList<>(variation.settings());
        settings.add(Setting.parse("seed=" + (first + trial.repetition())));
        trial.rate().ifPresent(rate -> settings.add(Setting.parse("workload.rate=" + Quantities.formatNumber(rate))));
        return experiment(new Variations.Variation(variation.parameters(), settings));
    }

    /** Only the operator can wait for the field to change. */
    public void refuseSuspension() {
        if (!(suspend instanceof Value.Absent) && Binder.flag(suspend, "spec.suspend")) {
            throw suspend.refuse("spec.suspend", "is true, so nothing would run", "remove it");
        }
    }

    /** For a cluster. A {@code --set} that tells no combination from another is in the template or in {@link #scheduleSpecs}. */
    public CampaignSpec spec() {
        Value changed = template;
        for (Setting constant : variations.constants()) {
            changed = constant.applyToExperiment(changed);
        }
        Map<String, @Nullable Object> matrix = new LinkedHashMap<>(variations.plainMatrix());
        variations.constants().forEach(constant -> matrix.remove(constant.path()));
        List<Map<String, @Nullable Object>> cases = variations.plainCases();
        return new CampaignSpec(
                new Binder().bind(ExperimentSpec.class, changed, "spec.template"),
                matrix,
                cases.isEmpty() ? null : cases,
                (long) repetitions,
                (long) parallelism,
                capacityLimits.isEmpty()
                        ? null
                        : new Binder().bind(CampaignSpec.Capacity.class, capacity, "spec.capacity"),
                null);
    }

    /** What goes with {@link #spec}, by name. */
    public Map<String, FaultScheduleSpec> scheduleSpecs() {
        var specs = new LinkedHashMap<String, FaultScheduleSpec>();
        for (Document schedule : namedSchedules()) {
            Value changed = schedule.spec();
            for (Setting constant : variations.constants()) {
                changed = constant.applyToSchedule(changed);
            }
            specs.put(schedule.name(), new Binder().bind(FaultScheduleSpec.class, changed, "spec"));
        }
        return specs;
    }

    /** The spec with its own defaults. Those of the template stay open, as they differ between combinations. */
    public Map<String, Object> filledIn() {
        return new Entries()
                .put("template", Objects.requireNonNull(Binder.plain(template, "spec.template")))
                .put("matrix", variations.plainMatrix())
                .put("cases", variations.plainCases())
                .put("repetitions", repetitions)
                .put("parallelism", parallelism)
                .put("capacity", Optional.ofNullable(Binder.plain(capacity, "spec.capacity")))
                .map();
    }

    /** The specs of the schedules that its combinations name, as they were typed. */
    public Map<String, Object> schedules() {
        var named = new LinkedHashMap<String, Object>();
        for (Document schedule : namedSchedules()) {
            named.put(schedule.name(), Objects.requireNonNullElse(Binder.plain(schedule.spec(), "spec"), Map.of()));
        }
        return named;
    }

    /** Those that its combinations name, whether they exist or not. */
    Set<String> scheduleNames() {
        var names = new LinkedHashSet<String>();
        for (Variations.Variation variation : all) {
            Value spec = template;
            for (Setting setting : variation.settings()) {
                spec = setting.applyToExperiment(spec);
            }
            if (spec instanceof Value.Mapping fields && fields.get("faultSchedule") instanceof Value.Scalar name) {
                names.add(name.text());
            }
        }
        return names;
    }

    private List<Document> namedSchedules() {
        return scheduleNames().stream()
                .map(schedules::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private CampaignCourse.Group group(Variations.Variation variation) {
        ExperimentInput experiment = experiment(variation);
        try {
            if (experiment.spec().duration() == null) {
                throw new BadInput(
                        "spec.duration",
                        "missing, and a campaign's runs must end",
                        "add one, or pass --set duration=1m");
            }
            return new CampaignCourse.Group(
                    variation.parameters(),
                    capacityLimits.isEmpty() ? Optional.empty() : Optional.of(search(experiment.spec())));
        } catch (BadInput refusal) {
            throw explain(experiment.locate(refusal), variation);
        }
    }

    private static CapacitySearch search(ExperimentSpec spec) {
        if (Planner.workload(spec).pacing() instanceof Workload.OpenLoop load
                && load.stages().isEmpty()) {
            return CapacitySearch.from(load.rate());
        }
        throw new BadInput(
                "spec.workload",
                "has stages or a concurrency, but the search for capacity sets the rate",
                "give only a rate to start from");
    }

    private CampaignPlan.Combination plan(Planner planner, Variations.Variation variation) {
        ExperimentInput experiment = experiment(variation);
        try {
            return new CampaignPlan.Combination(
                    variation.parameters(), experiment.plan(planner), experiment.jvmOptions());
        } catch (BadInput refusal) {
            throw explain(refusal, variation);
        }
    }

    private ExperimentInput experiment(Variations.Variation variation) {
        var experiment = new Document(Document.Kind.Experiment, name(), document.place(), template);
        try {
            return new ExperimentInput(
                    experiment,
                    schedules,
                    Setting.inOrder(Stream.concat(variation.settings().stream(), capacityLimits.stream())
                            .toList()));
        } catch (BadInput refusal) {
            throw explain(refusal, variation);
        }
    }

    private static BadInput explain(BadInput refusal, Variations.Variation variation) {
        BadInput located = refusal.at(refusal.field().replaceFirst("^spec(?!\\.faults\\b)", "spec.template"));
        return variation.parameters().isEmpty()
                ? located
                : located.noting("with " + CampaignPlan.label(variation.parameters()));
    }

    private static int count(Value.Mapping spec, String name, int fallback, int most) {
        Value value = spec.get(name);
        long count = value instanceof Value.Absent ? fallback : Binder.whole(value, "spec." + name);
        if (count < 1 || count > most) {
            throw value.refuse("spec." + name, count + " is out of range", "give 1 to " + most);
        }
        return (int) count;
    }
}
