package dev.faultline.model;

/**
 * Input that Faultline refuses. The message is complete and meant for the user: {@code FILE:LINE: FIELD: CAUSE; MEND},
 * without the parts that are unknown.
 */
public final class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String place;
    private final String field;
    private final String cause;
    private final String mend;

    public BadInput(String cause, String mend) {
        this("", "", cause, mend);
    }

    /** @param field a path such as {@code spec.faults[0].at} */
    public BadInput(String field, String cause, String mend) {
        this("", field, cause, mend);
    }

    private BadInput(String place, String field, String cause, String mend) {
        super(prefix(place) + prefix(field) + cause + "; " + mend);
        this.place = place;
        this.field = field;
        this.cause = cause;
        this.mend = mend;
    }

    /** Empty if no one field is at fault. */
    public String field() {
        return field;
    }

    /** The same error in a file, on a line of one, or in an option. */
    public BadInput in(String place) {
        return new BadInput(place, field, cause, mend);
    }

    /** The same error, in this field. */
    public BadInput at(String field) {
        return new BadInput(place, field, cause, mend);
    }

    /** The same error, with a remark at its end. */
    public BadInput noting(String remark) {
        return new BadInput(place, field, cause, mend + " (" + remark + ")");
    }

    private static String prefix(String part) {
        return part.isEmpty() ? "" : part + ": ";
    }
}
