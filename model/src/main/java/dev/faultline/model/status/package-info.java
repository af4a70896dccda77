/** What a run tells of itself while it goes on. */
@NullMarked
package dev.faultline.model.status;

import org.jspecify.annotations.NullMarked;
