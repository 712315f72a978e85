package dev.tapsight.jvm.dex;

import static org.objectweb.asm.Opcodes.DADD;
import static org.objectweb.asm.Opcodes.DCMPG;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.FADD;
import static org.objectweb.asm.Opcodes.FCMPG;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INEG;
import static org.objectweb.asm.Opcodes.IOR;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.ISHR;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.IUSHR;
import static org.objectweb.asm.Opcodes.IXOR;
import static org.objectweb.asm.Opcodes.LCMP;

import com.android.tools.smali.dexlib2.Opcode;
import java.util.EnumMap;
import java.util.Map;

/**
 * A dex instruction that is one JVM instruction on one or two operands.
 *
 * @param right 0 if there is one operand
 */
record Arithmetic(int opcode, int left, int right, int result) {
  static final Map<Opcode, Arithmetic> TABLE = new EnumMap<>(Opcode.class);

  static {
    // Both instruction sets list their conversions in this order.
    String[] conversions = {"IJ", "IF", "ID", "JI", "JF", "JD", "FI", "FJ", "FD", "DI", "DJ", "DF", "II", "II", "II"};
    for (int i = 0; i < conversions.length; i++) {
      TABLE.put(Opcode.values()[Opcode.INT_TO_LONG.ordinal() + i],
          new Arithmetic(I2L + i, Value.kindOf(conversions[i].charAt(0)), 0, Value.kindOf(conversions[i].charAt(1))));
    }
    TABLE.put(Opcode.CMPL_FLOAT, new Arithmetic(FCMPL, Value.FLOAT, Value.FLOAT, Value.INT));
    TABLE.put(Opcode.CMPG_FLOAT, new Arithmetic(FCMPG, Value.FLOAT, Value.FLOAT, Value.INT));
    TABLE.put(Opcode.CMPL_DOUBLE, new Arithmetic(DCMPL, Value.DOUBLE, Value.DOUBLE, Value.INT));
    TABLE.put(Opcode.CMPG_DOUBLE, new Arithmetic(DCMPG, Value.DOUBLE, Value.DOUBLE, Value.INT));
    TABLE.put(Opcode.CMP_LONG, new Arithmetic(LCMP, Value.LONG, Value.LONG, Value.INT));
    Map<String, Integer> operations = Map.ofEntries(Map.entry("ADD", IADD), Map.entry("SUB", ISUB),
        Map.entry("RSUB", ISUB), Map.entry("MUL", IMUL), Map.entry("DIV", IDIV), Map.entry("REM", IREM),
        Map.entry("AND", IAND), Map.entry("OR", IOR), Map.entry("XOR", IXOR), Map.entry("SHL", ISHL),
        Map.entry("SHR", ISHR), Map.entry("USHR", IUSHR), Map.entry("NEG", INEG), Map.entry("NOT", IXOR));
    Map<String, Integer> offsets = Map.of("INT", 0, "LONG", 1, "FLOAT", FADD - IADD, "DOUBLE", DADD - IADD);
    Map<String, Integer> kinds =
        Map.of("INT", Value.INT, "LONG", Value.LONG, "FLOAT", Value.FLOAT, "DOUBLE", Value.DOUBLE);
    for (Opcode dex : Opcode.values()) {
      String[] words = dex.name().split("_");
      if (operations.containsKey(words[0])) {
        int kind = kinds.get(words[1]);
        int right = words[0].contains("SH") ? Value.INT : kind;
        int opcode = operations.get(words[0]) + offsets.get(words[1]);
        TABLE.put(dex, new Arithmetic(opcode, kind, "NEG".equals(words[0]) ? 0 : right, kind));
      }
    }
  }
}
