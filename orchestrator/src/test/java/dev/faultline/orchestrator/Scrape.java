package dev.faultline.orchestrator;

import java.util.Optional;
import java.util.stream.Stream;

/** The text of {@code /metrics}. */
record Scrape(String text) {
    /** The first series of this name, without its prefix, whose labels contain these texts. */
    Optional<Double> find(String name, String... labels) {
        return text.lines()
                .filter(line -> line.startsWith("faultline_" + name + "{") && line.contains("experiment=\""))
                .filter(line -> Stream.of(labels).allMatch(line::contains))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .findFirst();
    }
}
