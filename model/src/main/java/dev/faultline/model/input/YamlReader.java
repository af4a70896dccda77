package dev.faultline.model.input;

import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns YAML into values, with its aliases and merge keys expanded. It builds no object that the text names. */
final class YamlReader {
    private static final int DEEPEST = 50;
    private static final int MOST_VALUES = 1_000_000;
    private static final int NO_BREAK_SPACE = 0xA0;
    private static final Pattern ESCAPE = Pattern.compile("\\\\.");

    private final IntFunction<String> places;
    private int values;

    private YamlReader(IntFunction<String> places) {
        this.places = places;
    }

    static List<Value> documents(Source source) {
        return new YamlReader(line -> source.name() + ":" + line).read(asYaml(source.text()), source.name());
    }

    /** Rewrites, line for line, what JSON allows and YAML 1.1 does not: tabs, {@code \/} and one object after another. */
    private static String asYaml(String text) {
        if (!text.stripLeading().startsWith("{")) {
            return text;
        }
        return ESCAPE.matcher(text.replace('\t', ' '))
                .replaceAll(escape -> escape.group().endsWith("/") ? "/" : "$0")
                .replaceAll("(?<=})(\\s*\n)\\{", "$1--- {");
    }

    /** Reads the value that an option gives for a field. */
    static List<Value> option(String place, String yaml) {
        return new YamlReader(_ -> place).read(yaml, place);
    }

    private List<Value> read(String text, String whole) {
        var options = new LoaderOptions();
        options.setNestingDepthLimit(DEEPEST);
        options.setMaxAliasesForCollections(MOST_VALUES);
        var documents = new ArrayList<Value>();
        try {
            var composer = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
            while (composer.checkNode()) {
                Node document = composer.getNode();
                documents.add(convert(document, place(document.getStartMark()), "", 0));
            }
        } catch (MarkedYAMLException e) {
            throw malformed(e);
        } catch (ReaderException e) {
            throw new BadInput(
                            "malformed YAML: it holds the control character U+%04X".formatted(e.getCodePoint()),
                            "remove it, and save the file as UTF-8 text")
                    .in(whole);
        } catch (YAMLException e) {
            throw new BadInput("malformed YAML: " + e.getMessage(), "simplify it").in(whole);
        }
        return documents;
    }

    private BadInput malformed(MarkedYAMLException e) {
        Mark problem = e.getProblemMark();
        Mark context = e.getContextMark();
        String place = place(problem);
        if (e.getProblem().contains("(TAB)")) {
            return new BadInput("malformed YAML: a tab", "indent with spaces").in(place);
        }
        boolean pasted = IntStream.of(problem.getBuffer()).anyMatch(character -> character == NO_BREAK_SPACE);
        String invisible = pasted ? ", and replace the no-break spaces (U+00A0) near it" : "";
        boolean beganEarlier = context != null && context.getLine() != problem.getLine();
        String since = beganEarlier ? ", " + e.getContext() + " from line " + (context.getLine() + 1) : "";
        return new BadInput(
                        "malformed YAML at column " + (problem.getColumn() + 1) + ": "
                                + e.getProblem().replaceAll("\\s+", " ") + since,
                        "check the indentation, colons, quotes and brackets" + invisible)
                .in(place);
    }

    private Value convert(Node node, String place, String path, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            throw new BadInput(
                            "expands to more than " + (depth > DEEPEST ? DEEPEST + " levels" : MOST_VALUES + " values"),
                            "remove the aliases that repeat themselves or each other")
                    .in(place);
        }
        if (!node.getTag().startsWith(Tag.PREFIX)) {
            throw new BadInput(
                            path,
                            "has the YAML tag " + Names.quote(node.getTag().getValue()),
                            "remove it, or quote the value")
                    .in(place);
        }
        return switch (node) {
            case ScalarNode _ when node.getTag().equals(Tag.NULL) -> new Value.Absent(place);
            case ScalarNode scalar -> new Value.Scalar(place, scalar.getValue(), !scalar.isPlain());
            case SequenceNode sequence -> {
                var items = new ArrayList<Value>();
                for (Node item : sequence.getValue()) {
                    items.add(convert(item, place(item.getStartMark()), path + "[" + items.size() + "]", depth + 1));
                }
                yield new Value.Sequence(place, items);
            }
            default -> mapping((MappingNode) node, place, path, depth);
        };
    }

    private Value mapping(MappingNode node, String place, String path, int depth) {
        var fields = new LinkedHashMap<String, Value>();
        for (NodeTuple entry : node.getValue()) {
            String keyPlace = place(entry.getKeyNode().getStartMark());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw new BadInput(path, "a field's name is a list or a mapping", "write name: value").in(keyPlace);
            }
            String field = Value.path(path, Names.shortened(key.getValue()));
            Value first = fields.put(key.getValue(), convert(entry.getValueNode(), keyPlace, field, depth + 1));
            if (first != null) {
                String mend = path.isEmpty() ? "put a line of --- between resources" : "keep one";
                throw new BadInput(field, "is given twice, first at " + first.place(), mend).in(keyPlace);
            }
        }
        Value merged = fields.remove("<<");
        if (merged != null) {
            for (Value defaults : merged instanceof Value.Sequence several ? several.items() : List.of(merged)) {
                if (!(defaults instanceof Value.Mapping mapping)) {
                    throw merged.refuse(path, "<< merges " + defaults.describe(), "give it the alias of a mapping");
                }
                mapping.fields().forEach(fields::putIfAbsent);
            }
        }
        return new Value.Mapping(place, fields);
    }

    private String place(Mark mark) {
        return places.apply(mark.getLine() + 1);
    }
}
