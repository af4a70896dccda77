package dev.faultline.benchmarks;

import java.io.IOException;
import java.nio.file.Path;

/** A system that can be put under load. Each run starts its own processes, and ends them. */
interface Contender {
    /** Throws if a request failed or was never confirmed. {@code folder} is empty, and is deleted afterwards. */
    Sample run(Load load, int warmupSeconds, int seconds, Path folder) throws IOException, InterruptedException;
}
