/** A run's spool, database, safety check and summary. */
@NullMarked
package dev.faultline.results;

import org.jspecify.annotations.NullMarked;
