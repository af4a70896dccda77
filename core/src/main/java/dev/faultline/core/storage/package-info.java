/** A replica's durable cells and maps, on top of a journal. */
@NullMarked
package dev.faultline.core.storage;

import org.jspecify.annotations.NullMarked;
