package dev.faultline.results.report;

import dev.faultline.results.CampaignSummary.Group;
import dev.faultline.results.Estimate;
import dev.faultline.results.Page;
import java.util.Objects;

/** The figures by which groups of runs are compared. */
enum Metric {
    P50("p50"),
    P99("p99"),
    THROUGHPUT("Throughput"),
    CAPACITY("Capacity"),
    LONGEST_STALL("Longest stall"),
    RECOVERY("Recovery"),
    LEADER_CHANGES("Leader changes"),
    MEAN("Mean latency"),
    P999("p99.9"),
    MAX("Highest latency");

    private final String title;

    Metric(String title) {
        this.title = title;
    }

    String title(boolean modelled) {
        return this == THROUGHPUT ? RunPlots.throughputName(modelled) : title;
    }

    Estimate of(Group group) {
        return switch (this) {
            case P50 -> group.latencyMs().p50();
            case P99 -> group.latencyMs().p99();
            case THROUGHPUT -> group.throughput();
            case CAPACITY -> Objects.requireNonNullElse(group.capacity(), new Estimate(null, null, null));
            case LONGEST_STALL -> group.longestStallMs();
            case RECOVERY -> group.clearRecoveryMs();
            case LEADER_CHANGES -> group.leaderChanges();
            case MEAN -> group.latencyMs().mean();
            case P999 -> group.latencyMs().p999();
            case MAX -> group.latencyMs().max();
        };
    }

    boolean isUnclear(Group group) {
        return this == RECOVERY && group.hasUnclearRecovery();
    }

    boolean isRate() {
        return this == THROUGHPUT || this == CAPACITY;
    }

    boolean isTabulated() {
        return this != MEAN && this != P999 && this != MAX;
    }

    Axis.Scale scale(boolean modelled) {
        return this == LEADER_CHANGES
                ? Axis.fromZero(title)
                : Axis.spreading(title(modelled) + (isRate() ? " (requests/s)" : " (ms)"));
    }

    String spell(double value) {
        return isRate() || this == LEADER_CHANGES ? Page.number(value) : Page.time(value);
    }
}
