package dev.faultline.search;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Spreads numbered jobs over threads. No answer depends on how many there are, or on which is faster. */
public final class Cores {
    private final int threads;
    private final BooleanSupplier cancelled;

    /** Once {@code cancelled} is true, no job starts, and each method throws {@link CancellationException}. */
    public Cores(int threads, BooleanSupplier cancelled) {
        this.threads = threads;
        this.cancelled = cancelled;
    }

    public static Cores all(BooleanSupplier cancelled) {
        return new Cores(Runtime.getRuntime().availableProcessors(), cancelled);
    }

    /** These cores, cancelled also once the condition holds. */
    Cores until(BooleanSupplier condition) {
        return new Cores(threads, () -> cancelled.getAsBoolean() || condition.getAsBoolean());
    }

    /** Starts the jobs in order until one returns true, and returns the lowest number that does. All below it have run. */
    OptionalInt first(int jobs, IntPredicate job) {
        var next = new AtomicInteger();
        var lowest = new AtomicInteger(jobs);
        Runnable work = () -> {
            try {
                for (int number = next.getAndIncrement(); number < lowest.get(); number = next.getAndIncrement()) {
                    if (cancelled.getAsBoolean()) {
                        return;
                    }
                    if (job.test(number)) {
                        lowest.accumulateAndGet(number, Math::min);
                    }
                }
            } catch (RuntimeException | Error failure) {
                lowest.set(0);
                throw failure;
            }
        };
        var running = new CompletableFuture<?>[Math.min(threads, jobs)];
        Arrays.setAll(
                running,
                _ -> CompletableFuture.runAsync(
                        work, Thread.ofPlatform().daemon().name("search")::start));
        try {
            CompletableFuture.allOf(running).join();
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
        }
        if (cancelled.getAsBoolean()) {
            throw new CancellationException();
        }
        return lowest.get() < jobs ? OptionalInt.of(lowest.get()) : OptionalInt.empty();
    }

    /** The first of the candidates that passes the test. */
    <T> Optional<T> first(List<T> candidates, Predicate<T> test) {
        return first(candidates.size(), (int number) -> test.test(candidates.get(number))).stream()
                .mapToObj(candidates::get)
                .findFirst();
    }

    int count(int jobs, IntPredicate job) {
        var passed = new AtomicInteger();
        first(jobs, (int number) -> {
            passed.addAndGet(job.test(number) ? 1 : 0);
            return false;
        });
        return passed.get();
    }
}
