package dev.faultline.results;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the answer to a query, row by row. */
public interface RowSink {
    /** Called once, before any row. The names are distinct, so that they can be the keys of a JSON object. */
    void columns(List<String> names);

    /** Each value is null, a Boolean, a finite Number, a String, or a List or a Map with String keys of such values. */
    void row(List<@Nullable Object> values);
}
