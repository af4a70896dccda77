package dev.faultline.model.plan;

import java.util.OptionalDouble;

/**
 * One run of a campaign.
 *
 * @param name of its folder
 * @param group the index of its combination
 * @param rate present in a search for capacity
 */
public record Trial(String name, int group, int repetition, OptionalDouble rate) {}
