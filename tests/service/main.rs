//! Tests of the real binary, each on a Postgres of its own.

mod access;
mod app;
mod apps;
mod cli;
mod exports;
mod faults;
mod jobs;
mod layers;
mod lists;
mod mapper;
mod mapping;
mod mining;
mod mirror;
mod openapi;
mod operating;
mod papers;
mod postgres;
mod privacy;
mod quality;
mod real_data;
mod references;
mod review;
mod standard;
mod term_key;
mod upgrade;
mod uploads;
