/** The resources as users type them. Any value that the schema allows fits; the planner judges it. */
@NullMarked
package dev.faultline.model.spec;

import org.jspecify.annotations.NullMarked;
