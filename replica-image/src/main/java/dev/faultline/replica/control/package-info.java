/** What the orchestrator, a supervisor and its replica agree on. */
@NullMarked
package dev.faultline.replica.control;

import org.jspecify.annotations.NullMarked;
