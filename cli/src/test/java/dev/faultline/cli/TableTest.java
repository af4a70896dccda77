package dev.faultline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableTest {
    private final List<String> lines = new ArrayList<>();
    private final Table table = new Table(lines::add);

    @Test
    void alignsAndKeepsEachRowOnALine() {
        table.columns(List.of("text", "number", "list"));
        table.add("a\nb\u001b", 12_345_678.5, List.of(1, "x"));
        table.add("", null, Map.of("k", true));
        table.finish();

        assertThat(lines)
                .containsExactly(
                        "text            number  list",
                        "a\\x0ab\\x1b  12345678.5  [1,\"x\"]",
                        "                  NULL  {\"k\":true}");
    }

    @Test
    void doesNotHoldALongResult() {
        table.columns(List.of("n"));
        IntStream.range(0, 5_000).forEach(table::add);

        assertThat(lines).hasSize(5_001).endsWith("4999");
    }
}
