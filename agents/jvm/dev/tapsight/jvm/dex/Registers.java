package dev.tapsight.jvm.dex;

import java.util.Arrays;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The dex registers at one point of a method, and the JVM code that reads and writes them. */
final class Registers {
  /** By the index of a kind's bit. */
  private static final int[] LOADS = {Opcodes.ILOAD, Opcodes.FLOAD, Opcodes.ALOAD, Opcodes.LLOAD, Opcodes.DLOAD};

  Value[] values;
  MethodVisitor code;
  private final int[] locals;
  private int localCount;

  Registers(int count) {
    values = new Value[count];
    Arrays.fill(values, Value.UNSET);
    locals = new int[count * Value.KIND_COUNT];
    Arrays.fill(locals, -1);
  }

  /** Call it for each parameter in order, so that each gets the local in which the JVM passes it. */
  void addParameter(int register, Value value) {
    values[register] = value;
    localOf(register, value.kinds());
  }

  int localCount() {
    return localCount;
  }

  void load(int register, int kind) {
    Value value = values[register];
    if (value.constant() == null) {
      code.visitVarInsn(LOADS[Integer.numberOfTrailingZeros(kind)], localOf(register, kind));
    } else {
      push(value.constant(), kind);
    }
  }

  /** Stores the top of the stack. */
  void store(int register, Value value) {
    storeKind(register, value.kinds());
    values[register] = value;
  }

  void store(int register, int kind) {
    store(register, new Value(kind, null, null));
  }

  /** Copies each kind that the source may have. {@link DeadStores} removes those that nothing reads. */
  void move(int to, int from) {
    Value value = values[from];
    for (int kind = 1; kind <= Value.DOUBLE; kind <<= 1) {
      if ((value.kinds() & kind) != 0) {
        load(from, kind);
        storeKind(to, kind);
      }
    }
    values[to] = value;
  }

  void setConstant(int register, long bits, boolean wide) {
    values[register] = Value.ofConstant(bits, wide);
    move(register, register);
  }

  void push(long bits, int kind) {
    if (kind == Value.OBJECT) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else if (kind == Value.FLOAT) {
      code.visitLdcInsn(Float.intBitsToFloat((int) bits));
    } else if (kind == Value.DOUBLE) {
      code.visitLdcInsn(Double.longBitsToDouble(bits));
    } else if (kind == Value.LONG) {
      code.visitLdcInsn(bits);
    } else if (bits >= -1 && bits <= 5) {
      code.visitInsn(Opcodes.ICONST_0 + (int) bits);
    } else if (bits == (short) bits) {
      code.visitIntInsn(bits == (byte) bits ? Opcodes.BIPUSH : Opcodes.SIPUSH, (int) bits);
    } else {
      code.visitLdcInsn((int) bits);
    }
  }

  private void storeKind(int register, int kind) {
    int load = LOADS[Integer.numberOfTrailingZeros(kind)];
    code.visitVarInsn(load + Opcodes.ISTORE - Opcodes.ILOAD, localOf(register, kind));
  }

  private int localOf(int register, int kind) {
    int index = register * Value.KIND_COUNT + Integer.numberOfTrailingZeros(kind);
    if (locals[index] < 0) {
      locals[index] = localCount;
      localCount += kind >= Value.LONG ? 2 : 1;
    }
    return locals[index];
  }
}
