package dev.faultline.api;

/** A number that the algorithm publishes in the run's result and to Prometheus. */
public interface Metric {
    void add(long amount);

    void set(long value);
}
