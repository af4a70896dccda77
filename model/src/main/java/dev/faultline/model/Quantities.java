package dev.faultline.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Durations, shares and bandwidths as users write them. What {@code format} writes, {@code parse} reads back exactly.
 * Parsing throws {@link BadInput} that names no field.
 */
public final class Quantities {
    /** Sums of hundreds of these still fit in a long of nanoseconds. */
    public static final Duration LONGEST = Duration.ofDays(365);

    private static final int LONGEST_TEXT = 400;
    private static final long MOST_BITS_PER_SECOND = 1_000_000_000_000_000L;
    private static final String NUMBER = "(\\d+(?:\\.\\d+)?|\\.\\d+)";
    private static final Pattern BARE = Pattern.compile(NUMBER);
    private static final Pattern TIME_PART = Pattern.compile(NUMBER + "(ns|us|µs|μs|ms|s|m|h)");
    private static final Pattern SHARE = Pattern.compile(NUMBER + "%");
    private static final Pattern BANDWIDTH = Pattern.compile(NUMBER + "([kmgt]?)bit", Pattern.CASE_INSENSITIVE);
    private static final List<String> THOUSANDS = List.of("", "k", "m", "g", "t");

    private Quantities() {}

    /** Reads {@code 250us}, {@code 4.94ms} or {@code 1m30s}. */
    public static Duration parseDuration(String text) {
        if (matches(BARE, text).isPresent()) {
            throw new BadInput(text + " has no unit", "write " + text + "s or " + text + "ms");
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = TIME_PART.matcher(text);
        long previousUnit = Long.MAX_VALUE;
        int position = 0;
        do {
            if (text.length() > LONGEST_TEXT
                    || !part.region(position, text.length()).lookingAt()
                    || nanosIn(part.group(2)) >= previousUnit) {
                throw new BadInput(
                        Names.quote(text) + " is not a duration",
                        "write it like 250us, 4.94ms, 20s or 1m30s, with no sign or space");
            }
            previousUnit = nanosIn(part.group(2));
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(previousUnit)));
            position = part.end();
        } while (position < text.length());
        if (nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
            throw new BadInput(Names.quote(text) + " is too long", "the limit is " + formatDuration(LONGEST));
        }
        if (nanos.stripTrailingZeros().scale() > 0) {
            throw new BadInput(Names.quote(text) + " is finer than a nanosecond", "round it");
        }
        return Duration.ofNanos(nanos.longValueExact());
    }

    /** Exact to the nanosecond: round first for display. */
    public static String formatDuration(Duration duration) {
        if (duration.isNegative()) {
            return "-" + formatDuration(duration.negated());
        }
        long nanos = duration.toNanos();
        if (nanos == 0) {
            return "0s";
        } else if (nanos < 1_000) {
            return nanos + "ns";
        } else if (nanos < 1_000_000) {
            return plain(BigDecimal.valueOf(nanos, 3)) + "us";
        } else if (nanos < 1_000_000_000) {
            return plain(BigDecimal.valueOf(nanos, 6)) + "ms";
        }
        long belowMinute = nanos % nanosIn("m");
        return (duration.toHours() == 0 ? "" : duration.toHours() + "h")
                + (duration.toMinutesPart() == 0 ? "" : duration.toMinutesPart() + "m")
                + (belowMinute == 0 ? "" : plain(BigDecimal.valueOf(belowMinute, 9)) + "s");
    }

    /** Reads {@code 0.128%} as a number from 0 to 1. */
    public static double parseShare(String text) {
        if (matches(BARE, text).isPresent()) {
            var bare = new BigDecimal(text);
            boolean maybeFraction = bare.signum() > 0 && bare.compareTo(BigDecimal.ONE) <= 0;
            String orFraction = maybeFraction ? ", or " + plain(bare.movePointRight(2)) + "% if it is a fraction" : "";
            throw new BadInput(text + " has no unit", "write " + text + "%" + orFraction);
        }
        BigDecimal share = matches(SHARE, text)
                .map(match -> new BigDecimal(match.group(1)).movePointLeft(2))
                .filter(value -> value.compareTo(BigDecimal.ONE) <= 0)
                .orElseThrow(() ->
                        new BadInput(Names.quote(text) + " is not a share from 0% to 100%", "write it like 0.5%"));
        return share.doubleValue();
    }

    public static String formatShare(double share) {
        return plain(BigDecimal.valueOf(share).movePointRight(2)) + "%";
    }

    /** Reads {@code 100mbit} as bits per second. Prefixes are powers of 1,000, as in {@code tc}. */
    public static long parseBandwidth(String text) {
        if (matches(BARE, text).isPresent()) {
            throw new BadInput(text + " has no unit", "write " + text + "mbit, " + text + "kbit or " + text + "bit");
        }
        Matcher match = matches(BANDWIDTH, text)
                .orElseThrow(() -> new BadInput(
                        Names.quote(text) + " is not a bandwidth", "write it like 512kbit, 100mbit or 2.5gbit"));
        int zeros = 3 * THOUSANDS.indexOf(match.group(2).toLowerCase(Locale.ROOT));
        BigDecimal bits = new BigDecimal(match.group(1)).movePointRight(zeros).stripTrailingZeros();
        if (bits.signum() == 0 || bits.scale() > 0 || bits.compareTo(BigDecimal.valueOf(MOST_BITS_PER_SECOND)) > 0) {
            throw new BadInput(
                    Names.quote(text) + " is out of range",
                    "give whole bits per second from 1bit to " + formatBandwidth(MOST_BITS_PER_SECOND));
        }
        return bits.longValueExact();
    }

    public static String formatBandwidth(long bitsPerSecond) {
        int thousands = Math.min((Long.toString(bitsPerSecond).length() - 1) / 3, THOUSANDS.size() - 1);
        return plain(BigDecimal.valueOf(bitsPerSecond, 3 * thousands)) + THOUSANDS.get(thousands) + "bit";
    }

    /** A finite number without an exponent or trailing zeros. */
    public static String formatNumber(double number) {
        return plain(BigDecimal.valueOf(number));
    }

    private static Optional<Matcher> matches(Pattern pattern, String text) {
        return Optional.of(pattern.matcher(text)).filter(match -> text.length() <= LONGEST_TEXT && match.matches());
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "h" -> 3_600_000_000_000L;
            case "m" -> 60_000_000_000L;
            case "s" -> 1_000_000_000;
            case "ms" -> 1_000_000;
            case "ns" -> 1;
            default -> 1_000;
        };
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
