package dev.faultline.model.plan;

import dev.faultline.model.Quantities;
import dev.faultline.model.status.RunVerdict;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** One repetition of a combination, as far as it has come: a single run, or the runs of a search for capacity. */
public record Repetition(String name, int group, int number, Optional<CapacitySearch> search, List<Step> steps) {

    /** A run that has ended. */
    public record Step(Trial trial, RunVerdict verdict) {
        /** Anything else says nothing about the rate, and ends a search. */
        private boolean judgesRate() {
            return verdict == RunVerdict.Passed || verdict == RunVerdict.Missed;
        }
    }

    /** Empty once the repetition has ended. */
    public Optional<Trial> next() {
        if (!steps.isEmpty() && (search.isEmpty() || !steps.getLast().judgesRate())) {
            return Optional.empty();
        }
        if (search.isEmpty()) {
            return Optional.of(new Trial(name, group, number, OptionalDouble.empty()));
        }
        OptionalDouble rate = search.get().next();
        return rate.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Trial(name + "-at-" + Quantities.formatNumber(rate.getAsDouble()), group, number, rate));
    }

    /** Takes the verdict of {@link #next}. */
    public Repetition after(RunVerdict verdict) {
        Trial trial = next().orElseThrow();
        return new Repetition(
                name,
                group,
                number,
                search.map(before -> before.after(trial.rate().orElseThrow(), verdict == RunVerdict.Passed)),
                Stream.concat(steps.stream(), Stream.of(new Step(trial, verdict)))
                        .toList());
    }

    /** Goes on for as long as the next run's verdict is known. */
    Repetition replay(Function<String, Optional<RunVerdict>> verdicts) {
        return next().map(Trial::name)
                .flatMap(verdicts)
                .map(verdict -> after(verdict).replay(verdicts))
                .orElse(this);
    }

    /** Once it has ended: the highest run that passed, unless none did or the search was cut short; else the last. */
    public Step standing() {
        Step last = steps.getLast();
        return steps.reversed().stream()
                .filter(step -> step.verdict == RunVerdict.Passed && last.judgesRate())
                .findFirst()
                .orElse(last);
    }
}
