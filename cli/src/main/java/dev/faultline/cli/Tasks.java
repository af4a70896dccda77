package dev.faultline.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Tasks that have run side by side, and have all ended. */
public record Tasks(List<Future<Boolean>> outcomes) {
    public static Tasks run(List<Callable<Boolean>> tasks, int atOnce) throws InterruptedException {
        try (ExecutorService pool = Executors.newFixedThreadPool(atOnce)) {
            return new Tasks(pool.invokeAll(tasks));
        }
    }

    /** Throws what the first one that failed has thrown. */
    public void rethrow() throws IOException, InterruptedException {
        try {
            for (Future<Boolean> outcome : outcomes) {
                outcome.get();
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        }
    }
}
