/** What a run does, once its resources are checked and every default is filled in. */
@NullMarked
package dev.faultline.model.plan;

import org.jspecify.annotations.NullMarked;
