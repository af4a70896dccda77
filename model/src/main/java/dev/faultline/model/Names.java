package dev.faultline.model;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;

/** Matches what a user typed against the names that exist. */
public final class Names {
    /** What Kubernetes takes as the name of a resource, up to {@link #LONGEST_RESOURCE_NAME}. */
    public static final String RESOURCE_NAME = "[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*";

    public static final int LONGEST_RESOURCE_NAME = 253;

    /** What kubectl reads as a boolean or a number, unless it is quoted. */
    public static final Pattern NOT_TEXT_IN_YAML =
            Pattern.compile("[yYnN]|[yY]es|YES|[nN]o|NO|[oO](n|ff)|ON|OFF|[tT]rue|TRUE|[fF]alse|FALSE"
                    + "|[-+]?(0x\\p{XDigit}+|(\\d[\\d_]*([.]\\d*)?|[.]\\d+)([eE][-+]?\\d{1,2})?)");

    private static final int LONGEST_QUOTE = 60;
    private static final int LONGEST_LIST = 20;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}&&[^ ]]");

    private Names() {}

    public static boolean isResourceName(String text) {
        return text.length() <= LONGEST_RESOURCE_NAME && text.matches(RESOURCE_NAME);
    }

    /** Refuses a name, offering the nearest of those known. */
    public static BadInput unknown(String field, String what, String typed, Collection<String> known) {
        String cause = "unknown " + what + " " + quote(typed);
        if (known.isEmpty()) {
            return new BadInput(field, cause, "remove it, as there are none");
        }
        String start = shortened(typed).toLowerCase(Locale.ROOT);
        String nearest = Collections.min(known, Comparator.comparingInt(name -> unlikeness(start, name)));
        String others =
                known.size() == 1 || known.size() > LONGEST_LIST ? "" : " (known: " + String.join(", ", known) + ")";
        return new BadInput(field, cause, "did you mean " + quote(nearest) + "?" + others);
    }

    /** The user's text, {@link #shortened} and in quotes. */
    public static String quote(String typed) {
        return "'" + shortened(typed) + "'";
    }

    /** How users write a constant. */
    public static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The user's text, short and on one line, for a message. */
    public static String shortened(String typed) {
        String start = typed.length() > LONGEST_QUOTE ? typed.substring(0, LONGEST_QUOTE) + "..." : typed;
        return UNPRINTABLE.matcher(start).replaceAll("?");
    }

    /** A name that contains the other, as {@code payloadBytes} does {@code payload}, is nearer than two typos. */
    private static int unlikeness(String typed, String known) {
        String name = known.toLowerCase(Locale.ROOT);
        int edits = 2 * editDistance(typed, name);
        boolean contained = typed.length() > 2 && (name.contains(typed) || typed.contains(name));
        return contained ? Math.min(edits, 3) : edits;
    }

    /** Swapping two neighbors counts as one edit. */
    private static int editDistance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
