/** The custom resources of the API group faultline.dev. */
@NullMarked
package dev.faultline.crds;

import org.jspecify.annotations.NullMarked;
