RELIGHT ?= relight

SHADERS := $(wildcard shaders/*.wgsl shaders/*.hlsl)
MODULES := $(patsubst shaders/%,build/%.spv,$(basename $(SHADERS)))

all: $(MODULES)

build/%.spv: shaders/%.wgsl
	$(RELIGHT) compile $< -o $@ --depfile $@.d

build/%.spv: shaders/%.hlsl
	$(RELIGHT) compile $< -o $@ --depfile $@.d

-include $(MODULES:=.d)

.PHONY: all
