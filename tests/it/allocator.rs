//! This test program depends on the library, and names no allocator.

use tikv_jemalloc_ctl::thread::allocatedp;

#[test]
fn the_library_leaves_a_dependents_allocator_alone() {
    let allocated = allocatedp::read().unwrap();
    let before = allocated.get();
    dragoman::Registry::builtin().unwrap();
    assert_eq!(allocated.get(), before);
}
