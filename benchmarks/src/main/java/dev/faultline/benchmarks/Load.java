package dev.faultline.benchmarks;

/** Either Poisson arrivals at a rate, or a closed loop with so many requests in flight. */
public record Load(boolean open, int size) {
    public static final int PAYLOAD_BYTES = 128;

    static Load rate(int perSecond) {
        return new Load(true, perSecond);
    }

    static Load concurrency(int inFlight) {
        return new Load(false, inFlight);
    }
}
