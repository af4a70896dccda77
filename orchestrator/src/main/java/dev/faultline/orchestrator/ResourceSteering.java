package dev.faultline.orchestrator;

import dev.faultline.model.BadInput;
import dev.faultline.model.control.PageEdits;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.spec.FaultSpec;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Steers a run on Kubernetes: the operator collects each edit, stores it in the resources, and then brings the change. */
final class ResourceSteering implements Steering {
    /** An open page asks for the controls every second. */
    private static final Duration PAGE_SILENCE = Duration.ofSeconds(5);

    /** The edit is made from the stored specs as it is collected, so that it undoes none that came before. */
    private record Request(long id, Function<Specs, PageEdits.Edit> edit, CompletableFuture<Void> stored) {}

    private final PodRun run;
    private final Duration patience;
    private final AtomicLong ids = new AtomicLong();
    private volatile long pageOpenUntilNanos = System.nanoTime();

    // Guarded by this.
    private final Deque<Request> waiting = new ArrayDeque<>();
    private @Nullable Specs stored;

    /** @param patience how long an edit waits for the operator */
    ResourceSteering(PodRun run, Duration patience) {
        this.run = run;
        this.patience = patience;
    }

    @Override
    public Specs specs() {
        pageOpenUntilNanos = System.nanoTime() + PAGE_SILENCE.toNanos();
        return run.specs();
    }

    @Override
    public void editFaults(UnaryOperator<List<FaultSpec>> edit) throws IOException {
        long id = ids.incrementAndGet();
        submit(id, before -> {
            if (before.experiment().faultSchedule() == null || before.schedule() == null) {
                throw new BadInput(
                        "the Experiment has no FaultSchedule to edit", "create one, and name it in spec.faultSchedule");
            }
            List<FaultSpec> faults = edit.apply(before.faults());
            run.check(before.withFaults(faults));
            return new PageEdits.Edit(id, null, faults);
        });
    }

    @Override
    public void setRate(double rate) throws IOException {
        long id = ids.incrementAndGet();
        submit(id, _ -> {
            run.check(run.specs().withRate(rate));
            return new PageEdits.Edit(id, rate, null);
        });
    }

    /** What the resources hold, whether or not the run has accepted it. */
    synchronized void saw(SpecUpdate update) {
        stored = new Specs(update.experiment(), update.schedule());
    }

    synchronized PageEdits collect() {
        waiting.removeIf(request -> request.stored().isDone());
        for (Request request : waiting) {
            try {
                return new PageEdits(
                        true, stored == null ? null : request.edit().apply(stored));
            } catch (BadInput refusal) {
                request.stored().completeExceptionally(refusal);
            }
        }
        return new PageEdits(System.nanoTime() - pageOpenUntilNanos < 0, null);
    }

    synchronized void settle(PageEdits.Verdict verdict) {
        String refusal = verdict.refusal();
        waiting.stream().filter(request -> request.id() == verdict.id()).forEach(request -> {
            if (refusal == null) {
                request.stored().complete(null);
            } else {
                request.stored().completeExceptionally(new BadInput(refusal, "make the change with kubectl"));
            }
        });
    }

    private void submit(long id, Function<Specs, PageEdits.Edit> edit) throws IOException {
        specs();
        var request = new Request(id, edit, new CompletableFuture<>());
        synchronized (this) {
            waiting.add(request);
        }
        try {
            request.stored().get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException refused) {
            throw (BadInput) refused.getCause();
        } catch (TimeoutException _) {
            throw new IOException("the operator has not stored the edit; see whether it runs, and try again");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            request.stored().cancel(false);
        }
    }
}
