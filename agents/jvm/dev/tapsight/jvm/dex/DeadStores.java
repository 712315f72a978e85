package dev.tapsight.jvm.dex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Removes the stores that nothing reads, so that a method stays near its first size and under the JVM's limit. */
final class DeadStores {
  private final MethodNode method;
  private final AbstractInsnNode[] code;
  /** The locals that are read after each label that is jumped to. */
  private final Map<LabelNode, BitSet> liveAt = new IdentityHashMap<>();
  /** Each protected range has one instruction, so its handlers are stored by its first label. */
  private final Map<LabelNode, List<LabelNode>> handlers = new IdentityHashMap<>();

  private DeadStores(MethodNode method) {
    this.method = method;
    code = method.instructions.toArray();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      handlers.computeIfAbsent(block.start, start -> new ArrayList<>()).add(block.handler);
      liveAt.put(block.handler, new BitSet());
    }
    for (AbstractInsnNode instruction : code) {
      for (LabelNode target : targetsOf(instruction)) {
        liveAt.put(target, new BitSet());
      }
    }
  }

  static void remove(MethodNode method) {
    DeadStores stores = new DeadStores(method);
    boolean changed = !stores.liveAt.isEmpty();
    while (changed) {
      changed = stores.scan(false);
    }
    stores.scan(true);
    removeEmptyLines(method);
  }

  /** Of several lines that start at one instruction, the JVM would report the first. */
  static void removeEmptyLines(MethodNode method) {
    LineNumberNode empty = null;
    for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
      if (node instanceof LineNumberNode line) {
        if (empty != null) {
          method.instructions.remove(empty);
        }
        empty = line;
      } else if (node.getOpcode() >= 0) {
        empty = null;
      }
    }
  }

  /** Goes through the code backwards. Returns whether it has found another live local. */
  private boolean scan(boolean removes) {
    boolean changed = false;
    BitSet live = new BitSet();
    for (int i = code.length - 1; i >= 0; i--) {
      AbstractInsnNode instruction = code[i];
      if (instruction instanceof LabelNode label) {
        for (LabelNode handler : handlers.getOrDefault(label, List.of())) {
          live.or(liveAt.get(handler));
        }
        BitSet known = liveAt.get(label);
        if (known != null && !known.equals(live)) {
          known.or(live);
          changed = true;
        }
      } else if (instruction instanceof VarInsnNode variable) {
        i -= variable.getOpcode() >= Opcodes.ISTORE ? scanStore(i, live, removes) : scanLoad(i, live, removes);
      } else {
        if (!fallsThrough(instruction.getOpcode())) {
          live.clear();
        }
        for (LabelNode target : targetsOf(instruction)) {
          live.or(liveAt.get(target));
        }
      }
    }
    return changed;
  }

  /** Returns how many earlier instructions it has dealt with too. */
  private int scanStore(int index, BitSet live, boolean removes) {
    VarInsnNode store = (VarInsnNode) code[index];
    if (live.get(store.var)) {
      live.clear(store.var);
      return 0;
    }
    boolean isCopy = index > 0 && isPlainPush(code[index - 1]);
    if (removes && isCopy) {
      method.instructions.remove(code[index - 1]);
      method.instructions.remove(store);
    } else if (removes) {
      boolean wide = store.getOpcode() == Opcodes.LSTORE || store.getOpcode() == Opcodes.DSTORE;
      method.instructions.set(store, new InsnNode(wide ? Opcodes.POP2 : Opcodes.POP));
    }
    return isCopy ? 1 : 0;
  }

  /** A value that is stored, loaded at once and never read again can stay on the stack. */
  private int scanLoad(int index, BitSet live, boolean removes) {
    VarInsnNode load = (VarInsnNode) code[index];
    if (removes && index > 0 && !live.get(load.var) && code[index - 1] instanceof VarInsnNode store
        && store.getOpcode() >= Opcodes.ISTORE && store.var == load.var) {
      method.instructions.remove(store);
      method.instructions.remove(load);
      return 1;
    }
    live.set(load.var);
    return 0;
  }

  /** Whether it only pushes a local or a number. Loading a class, by contrast, may throw. */
  private static boolean isPlainPush(AbstractInsnNode instruction) {
    if (instruction instanceof LdcInsnNode constant) {
      return constant.cst instanceof Number;
    }
    return instruction.getOpcode() >= Opcodes.ACONST_NULL && instruction.getOpcode() <= Opcodes.ALOAD;
  }

  private static boolean fallsThrough(int opcode) {
    return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
  }

  static List<LabelNode> targetsOf(AbstractInsnNode instruction) {
    if (instruction instanceof JumpInsnNode jump) {
      return List.of(jump.label);
    }
    if (instruction instanceof TableSwitchInsnNode table) {
      return with(table.labels, table.dflt);
    }
    return instruction instanceof LookupSwitchInsnNode lookup ? with(lookup.labels, lookup.dflt) : List.of();
  }

  private static List<LabelNode> with(List<LabelNode> labels, LabelNode other) {
    List<LabelNode> all = new ArrayList<>(labels);
    all.add(other);
    return all;
  }
}
