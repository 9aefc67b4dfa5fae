package dev.payonce.core.money;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads an amount in major units as people write it, such as {@code 12,50}, {@code 1 234.50} or {@code $12.50 USD}. What
 * can be read in two ways, such as {@code 1,234}, is refused.
 */
public final class AmountParser {
    public static final int MAX_CHARACTERS = 64;

    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern WITH_POINT = number('.', "[, '’]");
    private static final Pattern WITH_COMMA = number(',', "[. '’]");
    private static final Map<Currency, Pattern> WITH_SIGNS = new ConcurrentHashMap<>();

    public sealed interface Result {}

    public record Parsed(Money money) implements Result {}

    /** The rule that the text breaks. It completes "The amount". */
    public record Refused(String rule) implements Result {}

    private AmountParser() {}

    public static Result parse(String text, Currency currency) {
        if (text.length() > MAX_CHARACTERS) {
            return new Refused("must be at most " + MAX_CHARACTERS + " characters");
        }
        Matcher parts =
                WITH_SIGNS.computeIfAbsent(currency, AmountParser::withSigns).matcher(plain(text));
        List<BigDecimal> readings = parts.matches() ? readings(parts.group("number"), currency) : List.of();
        return switch (readings.size()) {
            case 0 ->
                new Refused("must be a positive number in " + currency + ", such as "
                        + AmountFormat.majorUnits(1250, currency));
            case 1 -> inMinorUnits(readings.getFirst(), currency);
            default ->
                new Refused("can be read as " + readings.getFirst().toPlainString() + " or as "
                        + readings.getLast().toPlainString() + ", so write it without a separator of thousands, and "
                        + "with a point and at most " + currency.getDefaultFractionDigits() + " decimals");
        };
    }

    /** With ASCII digits and single spaces. */
    private static String plain(String text) {
        StringBuilder plain = new StringBuilder();
        INVISIBLE
                .matcher(text)
                .replaceAll("")
                .codePoints()
                .forEach(each ->
                        plain.appendCodePoint(Character.isDigit(each) ? '0' + Character.digit(each, 10) : each));
        return SPACE.matcher(plain).replaceAll(" ").strip();
    }

    /** What the number is worth if its decimal mark is a point, and if it is a comma. The smaller comes first. */
    private static List<BigDecimal> readings(String number, Currency currency) {
        List<BigDecimal> both = Stream.of(read(WITH_POINT, number), read(WITH_COMMA, number))
                .flatMap(Optional::stream)
                .distinct()
                .sorted()
                .toList();
        if (both.size() < 2) {
            return both;
        }
        // One mark stands before three digits. Nobody writes yen with three decimals, and 1.250 is how dinars are
        // written.
        return switch (currency.getDefaultFractionDigits()) {
            case 0 -> List.of(both.getLast());
            case 3 -> number.contains(".") ? List.of(both.getFirst()) : both;
            default -> both;
        };
    }

    private static Optional<BigDecimal> read(Pattern notation, String number) {
        Matcher parts = notation.matcher(number);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String fraction = parts.group("fraction") == null ? "" : "." + parts.group("fraction");
        return Optional.of(new BigDecimal(parts.group("whole").replaceAll("\\D", "") + fraction));
    }

    private static Result inMinorUnits(BigDecimal amount, Currency currency) {
        int decimals = currency.getDefaultFractionDigits();
        BigDecimal minorUnits = amount.movePointRight(decimals);
        if (minorUnits.signum() == 0) {
            return new Refused("must be more than zero");
        }
        if (minorUnits.stripTrailingZeros().scale() > 0) {
            return new Refused(
                    "must have " + (decimals == 0 ? "no" : "at most " + decimals) + " decimals in " + currency);
        }
        if (minorUnits.compareTo(BigDecimal.valueOf(Money.MAX_AMOUNT)) > 0) {
            return new Refused("must be at most " + AmountFormat.of(Money.MAX_AMOUNT, currency));
        }
        return new Parsed(new Money(minorUnits.longValueExact(), currency));
    }

    /** Digits are grouped in threes or, as in India, in twos before the last three. One separator is used throughout. */
    private static Pattern number(char decimalMark, String separators) {
        String grouped = "[1-9]\\d{0,2}(?<by>" + separators + ")(?:(?:\\d{3}\\k<by>)*|(?:\\d\\d\\k<by>)*)\\d{3}";
        return Pattern.compile("(?<whole>\\d*|" + grouped + ")(?:[" + decimalMark + "](?<fraction>\\d+))?");
    }

    /** A number with the currency's code or signs around it. Its signs are those of English and of its own countries. */
    private static Pattern withSigns(Currency currency) {
        Stream<Locale> countries = Locale.availableLocales()
                .filter(locale -> Locale.getISOCountries(Locale.IsoCountryCode.PART1_ALPHA2)
                        .contains(locale.getCountry()))
                .filter(locale -> currency.equals(Currency.getInstance(locale)));
        String sign = Stream.concat(
                        Stream.of(currency.getCurrencyCode()),
                        Stream.concat(Stream.of(Locale.US, Locale.ROOT), countries)
                                .map(currency::getSymbol))
                .map(AmountParser::plain)
                .filter(each -> !each.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(joining("|", "(?iu:", ")"));
        // After letters, a point may end an abbreviation: Rs.50 must not be read as half a rupee.
        String number = "(?<number>(?:(?<!\\p{L})[.,])?\\d(?:[\\d.,'’ ]*\\d)?)";
        return Pattern.compile("(?:" + sign + " ?){0,2}+" + number + "(?: ?" + sign + "){0,2}");
    }
}
