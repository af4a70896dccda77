package dev.faultline.cli;

import dev.faultline.model.Quantities;
import dev.faultline.results.RowSink;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints aligned columns, with numbers to the right. The first rows decide the widths, and the rest are not held. */
final class Table implements RowSink {
    private static final int HELD_ROWS = 1_000;
    private static final int WIDEST_PADDING = 80;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final Consumer<String> lines;
    private final List<List<String>> held = new ArrayList<>();
    private final BitSet numeric = new BitSet();
    private int[] widths = {};
    private boolean streaming;

    Table(Consumer<String> lines) {
        this.lines = lines;
    }

    @Override
    public void columns(List<String> names) {
        widths = new int[names.size()];
        row(new ArrayList<@Nullable Object>(names));
    }

    @Override
    public void row(List<@Nullable Object> values) {
        List<String> cells = values.stream().map(Table::cell).toList();
        if (streaming) {
            print(cells);
            return;
        }
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.clamp(cells.get(i).length(), widths[i], WIDEST_PADDING);
            if (values.get(i) instanceof Number) {
                numeric.set(i);
            }
        }
        held.add(cells);
        if (held.size() > HELD_ROWS) {
            finish();
        }
    }

    void add(Object... values) {
        row(Arrays.<@Nullable Object>asList(values));
    }

    void finish() {
        held.forEach(this::print);
        held.clear();
        streaming = true;
    }

    private void print(List<String> cells) {
        var line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - cells.get(i).length()));
            line.append(i == 0 ? "" : "  ").append(numeric.get(i) ? padding + cells.get(i) : cells.get(i) + padding);
        }
        lines.accept(line.toString().stripTrailing());
    }

    /** Control characters would break the row, or act on the terminal. */
    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case Double number
            when number == 0 || (Math.abs(number) >= 1e-6 && Math.abs(number) < 1e18) ->
                Quantities.formatNumber(number);
            case BigDecimal number -> number.toPlainString();
            case Number _, Boolean _ -> value.toString();
            case String text ->
                CONTROL.matcher(text)
                        .replaceAll(match ->
                                "\\\\x%02x".formatted((int) match.group().charAt(0)));
            default -> cell(Json.line(value));
        };
    }
}
